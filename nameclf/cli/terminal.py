"""How the command line's results look. Users' text is printed as it is, less control characters."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.progress import Progress
from rich.table import Table

from nameclf.wording import counted, listed

if TYPE_CHECKING:
    from nameclf.analysis.growth import Growth
    from nameclf.analysis.predictions import Predictions
    from nameclf.analysis.scores import Scores
    from nameclf.cli.reading import Taken
    from nameclf.data import Dataset
    from nameclf.data.answer_columns import AnswerColumns
    from nameclf.data.answers import Answers
    from nameclf.data.audit import Audit
    from nameclf.workspace.runs import Result

_MOST_ROWS = 20
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


def _plain(value: object) -> str:
    return _CONTROLS.sub(" ", str(value))


def _console() -> Console:
    return Console(markup=False, emoji=False, highlight=False)


def _say(text: str = "", style: str = "") -> None:
    _console().print(_plain(text), style=style, soft_wrap=True)


def _table(headers: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1) -> None:
    table = Table(box=None, pad_edge=False)
    for place, header in enumerate(headers):
        table.add_column(header, justify="left" if place < text_columns else "right")
    for row in rows:
        table.add_row(*map(_plain, row))
    _say()
    _console().print(table)


def complain(message: str) -> None:
    if sys.stderr:  # or print would fall back on standard output, among the results
        with suppress(OSError):
            print(f"nameclf: {_plain(message)}", file=sys.stderr)


@contextmanager
def progress(title: str) -> Iterator[Callable[..., None]]:
    """A bar on standard error, which appears with the first report and only in a terminal."""
    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task(title, total=1)

    def watch(fraction: float, stage: str = "") -> None:
        if bar.console.is_terminal:
            bar.start()
            bar.update(task, completed=fraction, description=stage or title)

    try:
        yield watch
    finally:
        if bar.live.is_started:
            bar.stop()


def show_skipped(data: Dataset) -> None:
    if len(data.skipped):
        complain(
            f"Rows skipped: {len(data.skipped):,}. `nameclf inspect` lists them with the reasons."
        )


def show_reading(data: Dataset, taken: Taken) -> None:
    _say(
        f"{data.name}: {counted(len(data), 'row')}, {counted(len(data.class_counts), 'class')}",
        "bold",
    )
    _say(str(taken))
    for note in data.notes:
        _say(note)


def show_inspection(data: Dataset, taken: Taken, audit: Audit) -> None:
    show_reading(data, taken)
    profile = audit.profile
    lengths = data.rows["text"].str.len()
    _say(
        f"Length: {lengths.min():,} to {lengths.max():,} characters, median {lengths.median():,.0f}."
    )
    _say(f"Scripts: {', '.join(profile.scripts['script']) or 'none'}.")
    _say(f"Commonest characters: {' '.join(profile.characters['character'].head(20))}")
    _table(list(profile.classes), profile.classes.itertuples(index=False))
    if len(data.skipped):
        _say()
        _say(f"Rows skipped: {len(data.skipped):,}", "bold")
        _table(list(data.skipped), data.skipped.head(_MOST_ROWS).itertuples(index=False), 3)
        if len(data.skipped) > _MOST_ROWS:
            _say("--json lists them all.")
    for finding in audit.findings:
        _say()
        _say(f"{finding.severity.title()}: {finding.title}", "bold")
        _say(finding.detail)
        rows = data.rows.loc[finding.rows[:3]]
        examples = (f"line {r.line}, {r.text[:40]} ({r.label})" for r in rows.itertuples())
        _say("For instance: " + "; ".join(examples), "dim")
    if not audit.findings:
        _say()
        _say("The audit found nothing wrong.")


def _show_scores(scores: Scores) -> None:
    _table(["", "score", "95% from", "to"], scores.table())
    for remark in filter(None, (scores.left_out, scores.on_the_start)):
        _say(remark)


def show_growth(growth: Growth) -> None:
    _say()
    _say(growth.verdict, "bold")
    sizes = growth.curve.itertuples(index=False)
    _table(
        ["training rows", "accuracy", "±", "balanced"],
        ((f"{rows:,}", *(f"{share:.1%}" for share in shares)) for rows, *shares in sizes),
        0,
    )
    _table(
        ["label", "outlook", "rows", "recall", "per doubling"],
        (
            (row.label, row.outlook, f"{row.rows:,}", f"{row.recall:.1%}", f"{100 * row.gain:+.1f}")
            for row in growth.classes.itertuples()
        ),
        2,
    )


def show_training(name: str, result: Result, out: Path | None) -> None:
    _say(f"Trained {name} in {result.seconds:.1f} s.", "bold")
    for note in result.notes:
        _say(note)
    if scores := result.scores:
        folded = f"{counted(scores.rows, 'row')}, by {scores.method}"
        _say(f"Scores on {folded if scores.folds else counted(scores.rows, 'test row')}:")
        _show_scores(scores)
        if result.start:
            _say(str(result.start))
    else:
        _say("There are no test scores.")
    _say()
    _say(
        f"Saved to {out}."
        if out
        else "It is in your workspace: `nameclf app` shows it, and --out saves a file."
    )


def show_evaluation(
    scores: Scores,
    predictions: Predictions,
    test_only: bool,
    matched: Mapping[str, str],
    unknown: Mapping[str, int],
) -> None:
    from nameclf.analysis.scores import per_class

    _say(f"Scores on {counted(scores.rows, 'test row' if test_only else 'row')}", "bold")
    if scores.unseen_rows is not None and (seen := scores.rows - scores.unseen_rows):
        _say(f"The model was trained on {seen:,} of them.")
    if matched:
        _say("Matched: " + ", ".join(f"{label} as {match}" for label, match in matched.items()))
    if unknown:
        left_out = ", ".join(f"{label} ({rows:,})" for label, rows in unknown.items())
        _say(f"Left out, since the model has no such class (see --map): {left_out}")
    _show_scores(scores)
    classes = per_class(predictions).query("rows > 0")
    rows = (
        (label, count, *("-" if share != share else f"{share:.1%}" for share in shares))
        for label, count, *shares in classes.itertuples(index=False)
    )
    _table(list(classes), rows)


def show_predictions(found: Answers, taken: Taken, columns: AnswerColumns) -> None:
    _say(f"{found.data.name}: {counted(len(found.data), 'row')}", "bold")
    more = {
        "Prediction": columns.prediction,
        "Score": columns.score,
        "Probabilities": columns.per_class and listed(columns.per_class, 4),
        "ID": columns.id,
    }
    _say(
        " ".join(
            [
                str(taken),
                *(f"{what}: {value}." for what, value in more.items() if value),
                *found.notes,
            ]
        )
    )


def show_kept(name: str) -> None:
    _say()
    _say(f"It is in your workspace as {name}: `nameclf app` opens its errors.")


def print_json(**values: Any) -> None:
    print(json.dumps(values))
