"""`nameclf inspect`"""

from nameclf.cli import terminal
from nameclf.cli.options import (
    Data,
    Header,
    Json,
    LabelColumn,
    Sheet,
    SplitColumn,
    Surname,
    TextColumn,
    WeightColumn,
    load,
)
from nameclf.cli.terminal import print_json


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
    dataset = load(
        data, text_column, label_column, split_column, weight_column, sheet, header, surname
    )
    from nameclf.data.audit import audit

    found = audit(dataset)
    if not as_json:
        return terminal.show_inspection(dataset, found)
    return print_json(
        rows=len(dataset),
        classes=dataset.class_counts,
        text_column=dataset.text_column,
        label_column=dataset.label_column,
        skipped=len(dataset.skipped),
        skipped_rows=dataset.skipped.to_dict("records"),
        notes=dataset.notes,
        **found.to_json(),
    )
