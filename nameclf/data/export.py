"""Tables as CSV that is safe to open in a spreadsheet."""

import io

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

# Text that already looks guarded is guarded again, so that reading can always undo it.
_FORMULA = r"'*\s*[=+\-@]"
_RISKY = rf"^({_FORMULA}|[\t\r])"


def to_csv(frame: pd.DataFrame, *, header: bool = True) -> bytes:
    """UTF-8. Text that could run as a formula gets a leading apostrophe; numbers stay numbers."""
    columns = [
        pa.array(column)
        if pd.api.types.is_numeric_dtype(column)
        else _guard(pa.array(column.astype("str"), pa.large_string()))
        for _, column in frame.items()
    ]
    names = _guard(pa.array(map(str, frame.columns), pa.large_string())).to_pylist()
    output = io.BytesIO()
    options = pyarrow.csv.WriteOptions(include_header=header)
    pyarrow.csv.write_csv(pa.Table.from_arrays(columns, names), output, options)
    return output.getvalue()


def _guard(texts: pa.Array) -> pa.Array:
    # Looking is far cheaper than replacing.
    if not pc.any(pc.match_substring_regex(texts, _RISKY)).as_py():
        return texts
    return pc.replace_substring_regex(texts, _RISKY, r"'\1")


def unguard(cells: pd.Series) -> pd.Series:
    """Take off the apostrophes that `to_csv` puts before formulas."""
    marked = cells.str.startswith("'")
    if not marked.any():
        return cells
    return cells.mask(marked, cells[marked].str.replace(f"^'({_FORMULA})", r"\1", regex=True))
