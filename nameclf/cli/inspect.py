"""`nameclf inspect`"""

from nameclf.cli import terminal
from nameclf.cli.options import (
    Data,
    Encoding,
    Header,
    HeaderLine,
    Json,
    LabelColumn,
    Sheet,
    SplitColumn,
    Surname,
    TextColumn,
    WeightColumn,
)
from nameclf.cli.reading import file_choices, load
from nameclf.cli.terminal import print_json


def inspect(
    data: Data,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    split_column: SplitColumn = None,
    weight_column: WeightColumn = None,
    sheet: Sheet = None,
    header: Header = None,
    header_line: HeaderLine = None,
    encoding: Encoding = None,
    surname: Surname = None,
    as_json: Json = False,
) -> None:
    """Show what was read from a data set, and what is wrong with it."""
    choices = file_choices(sheet, header, header_line, encoding)
    dataset, taken = load(
        data, choices, text_column, label_column, split_column, weight_column, surname
    )
    from nameclf.data.audit import audit

    found = audit(dataset)
    if not as_json:
        return terminal.show_inspection(dataset, taken, found)
    return print_json(
        rows=len(dataset),
        classes=dataset.class_counts,
        **taken.to_json(),
        skipped=len(dataset.skipped),
        skipped_rows=dataset.skipped.to_dict("records"),
        notes=dataset.notes,
        **found.to_json(),
    )
