"""`nameclf evaluate`"""

from typing import Annotated, Literal

from typer import Option

from nameclf.cli import terminal
from nameclf.cli.options import (
    Data,
    Encoding,
    Header,
    HeaderLine,
    Json,
    LabelColumn,
    ModelFile,
    Sheet,
    SplitColumn,
    Surname,
    TextColumn,
    chosen_model,
    pairs,
)
from nameclf.cli.predictions import evaluate_predictions
from nameclf.cli.reading import file_choices, load
from nameclf.cli.terminal import print_json
from nameclf.errors import NameclfError


def evaluate(
    data: Data,
    model_file: ModelFile = None,
    matches: Annotated[
        list[str] | None,
        Option("--map", metavar="LABEL=CLASS", description="Match a label to the model's."),
    ] = None,
    codes: Annotated[
        Literal["languages", "countries"] | None,
        Option(description="What labels such as sv and ar are codes of."),
    ] = None,
    all_rows: Annotated[
        bool, Option("--all-rows", description="Score every row, whatever its split.")
    ] = False,
    is_predictions: Annotated[
        bool,
        Option(
            "--predictions",
            description="Score the predictions in the file, and add them to your workspace.",
        ),
    ] = False,
    prediction_column: Annotated[
        str | None,
        Option(description="With --predictions: the predicted labels, or the first of a ranking."),
    ] = None,
    score_column: Annotated[
        str | None,
        Option(description="With --predictions: their probabilities; 'none' leaves all out."),
    ] = None,
    id_column: Annotated[
        str | None, Option(description="With --predictions: what pairs a row with another run's.")
    ] = None,
    name: Annotated[str | None, Option(description="With --predictions: the run's name.")] = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    split_column: SplitColumn = None,
    sheet: Sheet = None,
    header: Header = None,
    header_line: HeaderLine = None,
    encoding: Encoding = None,
    surname: Surname = None,
    as_json: Json = False,
) -> None:
    """Score a model on a file's test rows or, if it marks none, on all of its rows."""
    choices = file_choices(sheet, header, header_line, encoding)
    if is_predictions:
        if model_file or matches or codes or surname or split_column:
            raise NameclfError(
                "--predictions asks no model, so it takes no --model-file, --map, --codes, --surname or --split-column."
            )
        wanted = text_column, label_column, prediction_column, score_column, id_column
        return evaluate_predictions(data, choices, wanted, name, all_rows, as_json)
    if prediction_column or score_column or id_column or name:
        raise NameclfError(
            "--prediction-column, --score-column, --id-column and --name go with --predictions."
        )
    model = chosen_model(model_file)
    columns = text_column, label_column, split_column, None
    dataset, taken = load(data, choices, *columns, surname, model.reads_people)
    from nameclf.analysis.predictions import Predictions
    from nameclf.analysis.scores import score
    from nameclf.data.label_map import apply_label_map, propose_label_map, rows_to_score

    terminal.show_skipped(dataset)
    scored = dataset if all_rows else rows_to_score(dataset)
    classes = model.labels
    label_map = propose_label_map(scored.class_counts, classes, pairs(matches, "--map"), codes)
    predictions = Predictions.of(model, apply_label_map(scored, label_map), leaders_only=True)
    scores = score(predictions)
    unknown = {label: rows for label, rows in scored.class_counts.items() if not label_map[label]}
    matched = {label: match for label, match in label_map.items() if match and match != label}
    if not as_json:
        terminal.show_reading(dataset, taken)
        return terminal.show_evaluation(
            scores, predictions, len(scored) < len(dataset), matched, unknown
        )
    return print_json(
        test=scores.to_json(),
        matched_labels=matched,
        unknown_labels=unknown,
        read=taken.to_json() | {"notes": dataset.notes},
    )
