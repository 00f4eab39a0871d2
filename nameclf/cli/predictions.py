"""`nameclf evaluate FILE --predictions`"""

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from nameclf.cli import terminal
from nameclf.cli.reading import Taken, expanded

if TYPE_CHECKING:
    from nameclf.data.read.table import Choices


def evaluate_predictions(
    paths: list[str],
    choices: Choices,
    wanted: tuple[str | None, ...],
    name: str | None,
    all_rows: bool,
    as_json: bool,
) -> None:
    """`wanted` are the columns of the text, the label, the prediction, the score and the ID."""
    from nameclf.analysis.predictions import Predictions
    from nameclf.data import read_table
    from nameclf.data.answer_columns import AnswerColumns, propose
    from nameclf.data.answers import read_answers
    from nameclf.data.dataset import ON_SPLITS
    from nameclf.workspace import answers
    from nameclf.workspace.store import Workspace

    first, *others = expanded(paths)
    source = [Path(path) for path in (first, *others)] if others else first
    table = read_table(
        source, sheet=choices.sheet, header=choices.header, encoding=choices.encoding
    )
    text, label, prediction, score, id = (
        table.column(each) if each and each != "none" else "" for each in wanted
    )
    columns = propose(table, AnswerColumns(text, label, prediction, score, id=id))
    if wanted[3]:
        columns = replace(columns, score=score, per_class=())
    found = read_answers(table, replace(columns, id="") if wanted[4] == "none" else columns)
    terminal.show_skipped(found.data)
    p = Predictions.given(found, all_rows)
    run = answers.keep(
        Workspace.owners(), found.data, p, name or Path(table.name).stem, found.notes
    )
    scores, taken = run.result.scores, Taken.of(table, columns.text, columns.label)
    assert scores
    if as_json:
        read = taken.to_json() | {
            "columns": asdict(columns),
            "notes": [*(note for note in found.data.notes if note not in ON_SPLITS), *found.notes],
        }
        return terminal.print_json(test=scores.to_json(), run=run.name, read=read)
    terminal.show_predictions(found, taken, columns)
    terminal.show_evaluation(scores, p, len(p) + len(p.unanswered) < len(found.data), {}, {})
    return terminal.show_kept(run.name)
