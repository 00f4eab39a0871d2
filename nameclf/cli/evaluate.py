"""`nameclf evaluate`"""

from typing import Annotated

from typer import Option

from nameclf.cli import terminal
from nameclf.cli.options import (
    Data,
    Header,
    Json,
    LabelColumn,
    ModelFile,
    Sheet,
    SplitColumn,
    Surname,
    TextColumn,
    chosen_model,
    load,
    pairs,
)
from nameclf.cli.terminal import print_json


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
    dataset = load(data, text_column, label_column, split_column, None, sheet, header, surname)
    from nameclf.analysis.predictions import Predictions
    from nameclf.analysis.scores import score
    from nameclf.data.label_map import apply_label_map, propose_label_map, rows_to_score

    terminal.show_skipped(dataset)
    model = chosen_model(model_file)
    scored = dataset if all_rows else rows_to_score(dataset)
    classes = model.labels
    label_map = propose_label_map(scored.class_counts, classes, pairs(matches, "--map"))
    predictions = Predictions.of(model, apply_label_map(scored, label_map))
    scores = score(predictions)
    unknown = {label: rows for label, rows in scored.class_counts.items() if not label_map[label]}
    matched = {label: match for label, match in label_map.items() if match and match != label}
    if not as_json:
        return terminal.show_evaluation(
            scores, predictions, len(scored) < len(dataset), matched, unknown
        )
    return print_json(test=scores.to_json(), matched_labels=matched, unknown_labels=unknown)
