"""The `nameclf` command. Heavy imports wait inside the commands, so that --help is instant."""

import glob
import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from nameclf import terminal
from nameclf.errors import NameclfError

if TYPE_CHECKING:
    from nameclf.classifier import Classifier
    from nameclf.data import Dataset

commands = typer.Typer(
    description="Train, score and use classifiers of surnames and other text.",
    add_completion=False,
    pretty_exceptions_enable=False,
)

_COLUMN = "a header, or a position from 1"
Data = Annotated[
    list[str],
    Argument(
        description="A file, a folder, several <Label>.txt files, or: world, classic, sentences, newsgroups."
    ),
]
TextColumn = Annotated[str | None, Option(description=f"The names or texts: {_COLUMN}.")]
LabelColumn = Annotated[str | None, Option(description=f"The labels: {_COLUMN}.")]
SplitColumn = Annotated[
    str | None, Option(description=f"The splits: {_COLUMN}; 'none' splits afresh.")
]
WeightColumn = Annotated[str | None, Option(description=f"How much each row counts: {_COLUMN}.")]
Sheet = Annotated[
    str | None, Option(description="A workbook's sheet: a name, or a position from 1.")
]
Header = Annotated[
    bool | None, Option("--header/--no-header", description="Whether the file has a header.")
]
Surname = Annotated[
    str | None,
    Option(
        description="Where the surname is in full names: last, first, before-comma or capitals."
    ),
]
ModelFile = Annotated[
    Path | None, Option(description="A saved model. Without it, the built-in one answers.")
]
Json = Annotated[bool, Option("--json", description="Print one JSON object.")]


@commands.command()
def app(
    port: Annotated[
        int | None, Option(ge=1, le=65535, description="8501, or the next free one.")
    ] = None,
    share: Annotated[
        bool, Option("--share", description="Serve the network, for a room of visitors.")
    ] = False,
    address: Annotated[
        str | None, Option(description="With --share: the one address to listen on.")
    ] = None,
    public_url: Annotated[
        str | None, Option(description="With --share: the link that visitors get.")
    ] = None,
    embed_in: Annotated[
        list[str] | None,
        Option(
            description="With --share: a site that may show the app in a frame; repeat for more."
        ),
    ] = None,
    browser: Annotated[bool, Option(description="Open the app in a browser.")] = True,
) -> None:
    """Open the app."""
    from nameclf.server.launcher import launch

    launch(port, share, address, public_url, embed_in or (), browser)


@commands.command()
def inspect(
    data: Data,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    split_column: SplitColumn = None,
    weight_column: WeightColumn = None,
    sheet: Sheet = None,
    header: Header = None,
    surname: Surname = None,
    as_json: Json = False,
) -> None:
    """Show what was read from a data set, and what is wrong with it."""
    dataset = _load(
        data, text_column, label_column, split_column, weight_column, sheet, header, surname
    )
    from nameclf.data.audit import audit

    found = audit(dataset)
    if not as_json:
        return terminal.show_inspection(dataset, found)
    return _print_json(
        rows=len(dataset),
        classes=dataset.class_counts,
        text_column=dataset.text_column,
        label_column=dataset.label_column,
        skipped=len(dataset.skipped),
        skipped_rows=dataset.skipped.to_dict("records"),
        notes=dataset.notes,
        **found.to_json(),
    )


@commands.command()
def train(
    data: Data,
    model: Annotated[
        str, Option(description="mlp, rnn, linear, cnn, embedding, ensemble or textbook-*.")
    ] = "mlp",
    seed: Annotated[
        int, Option(ge=0, le=2**32 - 1, description="The same seed gives the same model.")
    ] = 0,
    vectors: Annotated[
        Path | None, Option(description="Pretrained GloVe, word2vec or fastText vectors.")
    ] = None,
    out: Annotated[Path | None, Option(description="Also save the model to this file.")] = None,
    changes: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", description="Change a setting; repeat for more."),
    ] = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    split_column: SplitColumn = None,
    weight_column: WeightColumn = None,
    sheet: Sheet = None,
    header: Header = None,
    surname: Surname = None,
    as_json: Json = False,
) -> None:
    """Train a model. The run also appears in the app. Ctrl-C keeps the best model so far."""
    from nameclf.settings import parsed
    from nameclf.training.presets import preset
    from nameclf.workspace.runs import Run
    from nameclf.workspace.store import Workspace

    preset(model)
    settings = {name: parsed(name, value) for name, value in _pairs(changes, "--set").items()}
    if vectors:
        settings["vectors"] = str(vectors.absolute())
    if out:
        _check_destination(out, [*_expanded(data), str(vectors)])
    dataset = _load(
        data, text_column, label_column, split_column, weight_column, sheet, header, surname
    )
    terminal.show_skipped(dataset)
    from nameclf.workspace.execution import execute

    workspace = Workspace.owners()
    run, claim = workspace.add_run(workspace.add_data(dataset), model, seed, settings)
    try:
        with terminal.progress(f"Training {model}") as watch:
            classifier = execute(run, dataset, watch)
    except NameclfError:
        run.delete()  # the message below says all that there is to keep
        raise
    finally:
        claim.release()
    if out:
        classifier.save(out)
    result = Run(run.folder).result or {}
    if not as_json:
        return terminal.show_training(run.name, result, out)
    return _print_json(
        model=model, seconds=result["seconds"], test=result["scores"], notes=result["notes"]
    )


@commands.command()
def evaluate(
    data: Data,
    model_file: ModelFile = None,
    matches: Annotated[
        list[str] | None,
        Option("--map", metavar="LABEL=CLASS", description="Match a label to the model's."),
    ] = None,
    all_rows: Annotated[
        bool, Option("--all-rows", description="Score every row, whatever its split.")
    ] = False,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    split_column: SplitColumn = None,
    sheet: Sheet = None,
    header: Header = None,
    surname: Surname = None,
    as_json: Json = False,
) -> None:
    """Score a model on a file's test rows or, if it marks none, on all of its rows."""
    dataset = _load(data, text_column, label_column, split_column, None, sheet, header, surname)
    from nameclf.analysis.scores import score
    from nameclf.data.labels import apply_label_map, propose_label_map, rows_to_score

    terminal.show_skipped(dataset)
    classifier = _classifier(model_file)
    scored = dataset if all_rows else rows_to_score(dataset)
    classes = [str(label) for label in classifier.classes_]
    label_map = propose_label_map(scored.class_counts, classes, _pairs(matches, "--map"))
    predictions = classifier.evaluate(apply_label_map(scored, label_map))
    scores = score(predictions).to_json()
    unknown = {label: rows for label, rows in scored.class_counts.items() if not label_map[label]}
    matched = {label: match for label, match in label_map.items() if match and match != label}
    if not as_json:
        return terminal.show_evaluation(
            scores, predictions, len(scored) < len(dataset), matched, unknown
        )
    return _print_json(test=scores, matched_labels=matched, unknown_labels=unknown)


@commands.command()
def predict(
    names: Annotated[list[str] | None, Argument(description="Names or texts.")] = None,
    file: Annotated[
        Path | None, Option("--input", description="A list or table of names; - reads a pipe.")
    ] = None,
    model_file: ModelFile = None,
    top: Annotated[int, Option(ge=1, description="How many guesses to give.")] = 3,
    text_column: TextColumn = None,
    sheet: Sheet = None,
    header: Header = None,
    surname: Surname = None,
    one_per_line: Annotated[
        bool, Option("--one-per-line", description="Don't split lines into columns.")
    ] = False,
) -> None:
    """Write ranked predictions as CSV: a row for every input row, in order."""
    if bool(names) == bool(file):
        raise NameclfError("Give either names, or a file of them with --input.")
    import pandas as pd

    from nameclf.data import Source, Upload, read_names, to_csv
    from nameclf.ranking import beside

    source: Source = file or pd.DataFrame({"name": names})
    if file == Path("-"):
        source = Upload("standard input", sys.stdin.buffer.read())
    batches = read_names(
        source,
        text_column=text_column,
        sheet=sheet,
        header=header,
        surname=surname,
        one_per_line=one_per_line,
    )
    classifier = None
    for number, (inputs, texts) in enumerate(batches):
        classifier = classifier or _classifier(model_file)  # after the file has proved readable
        sys.stdout.buffer.write(
            to_csv(beside(inputs, classifier.rank_many(texts, top)), header=not number)
        )
    sys.stdout.buffer.flush()


def _load(
    data: list[str],
    text: TextColumn,
    label: LabelColumn,
    split: SplitColumn,
    weight: WeightColumn,
    sheet: Sheet,
    header: Header,
    surname: Surname,
) -> Dataset:
    from nameclf.data import load_dataset

    paths = _expanded(data)
    return load_dataset(
        paths[0] if len(paths) == 1 else [Path(path) for path in paths],
        text_column=text,
        label_column=label,
        split_column=False if split == "none" else split,
        weight_column=weight,
        sheet=sheet,
        header=header,
        surname=surname,
    )


def _expanded(paths: list[str]) -> list[str]:
    """Windows leaves wildcards to the program. Only paths have them: a name may hold a question mark."""
    return [
        match
        for path in paths
        for match in (not os.path.lexists(path) and sorted(glob.glob(path))) or [path]  # noqa: PTH207
    ]


def _classifier(model_file: Path | None) -> Classifier:
    from nameclf.classifier import Classifier
    from nameclf.workspace.builtin import builtin_run

    if model_file:
        return Classifier.load(model_file)
    with terminal.progress("Training the built-in model, once") as watch:
        return builtin_run(watch).classifier()


def _pairs(given: list[str] | None, option: str) -> dict[str, str]:
    if lone := [pair for pair in given or () if "=" not in pair]:
        raise NameclfError(f"{option} takes two things joined by =, not {lone[0]!r}.")
    return dict(pair.split("=", 1) for pair in given or ())


def _check_destination(out: Path, inputs: list[str]) -> None:
    """Before training, so that a slip of the keyboard costs neither the wait nor the data."""
    if out.is_dir() or not out.parent.is_dir():
        raise NameclfError(f"--out must be a file in a folder that exists, not {out}.")
    if out.resolve() in [Path(path).resolve() for path in inputs]:
        raise NameclfError(f"--out would overwrite the input {out}.")


def _print_json(**values: Any) -> None:
    print(json.dumps(values))


def main() -> None:
    # Names come in every script, and the locale's encoding may hold few.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        sys.exit(
            commands(args=sys.argv[1:] or ["--help"], prog_name="nameclf", standalone_mode=False)
        )
    except typer.TyperException as error:
        terminal.complain(error.format_message())
    except NameclfError as error:
        terminal.complain(str(error))
    sys.exit(2)
