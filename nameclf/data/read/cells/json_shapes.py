"""JSON and JSON Lines, in the shapes that people and pandas write."""

import json
import re
from typing import Any

import pandas as pd

from nameclf.data import limits
from nameclf.data.read.cells.decoding import Text
from nameclf.data.read.cells.frames import cell_text, flattened, read_frame, read_rows
from nameclf.data.read.cells.json_cost import check_json_size
from nameclf.data.read.grid import Grid
from nameclf.data.read.header_words import exact_role, is_plain_header
from nameclf.errors import DataError
from nameclf.text.titles import unique_headers

_SPACE = re.compile(r"\s*")


def read_json(text: Text) -> Grid:
    check_json_size(text)
    lines, values = _values("".join(piece for _, piece in text.pieces()), text.name)
    one_per_line = len(values) > 1 or (
        text.file.suffix in (".jsonl", ".ndjson") and not isinstance(values[0], list)
    )
    content = values if one_per_line else _unwrapped(values[0])
    if content and isinstance(content, dict):
        return read_frame(_from_mapping(content, text.name), text.name)
    if not isinstance(content, list) or not content:
        raise DataError(f"{text.name} holds no rows.")
    if _all(content, list):
        return read_rows(((line, 0, row) for line, row in enumerate(content, 1)), text.name)
    return read_frame(_from_records(content, text.name), text.name, lines if one_per_line else None)


def _values(source: str, name: str) -> tuple[list[int], list[Any]]:
    """Each top-level value, and the line on which it starts."""
    decoder = json.JSONDecoder(parse_int=str)  # as written, however long
    lines: list[int] = []
    values = []
    line, start, end = 1, 0, 0
    try:
        while (space := _SPACE.match(source, end)) and space.end() < len(source):
            line, start = line + source.count("\n", start, space.end()), space.end()
            value, end = decoder.raw_decode(source, start)
            lines.append(line)
            values.append(value)
    except json.JSONDecodeError as error:
        raise DataError(
            f"{name} is cut short or is not valid JSON: see line {error.lineno:,} "
            f"({error.msg.removesuffix(' at')})."
        ) from error
    return lines, values


def _all(values: Any, kind: type) -> bool:
    return all(isinstance(value, kind) for value in values)


def _unwrapped(content: Any) -> Any:
    """The rows inside a wrapper such as {"version": 2, "data": [...]}."""
    if not isinstance(content, dict):
        return content
    records = [
        value
        for value in content.values()
        if value and isinstance(value, list) and _all(value, dict)
    ]
    return records[0] if len(records) == 1 else content


def _from_records(records: list[Any], name: str) -> pd.DataFrame:
    limits.ROWS.check(len(records), name)
    return flattened((each if isinstance(each, dict) else {"text": each} for each in records), name)


def _from_mapping(content: dict[str, Any], name: str) -> pd.DataFrame:
    keys, values = list(content), content.values()
    headers, rows = content.get("columns"), content.get("data")
    if isinstance(headers, list) and isinstance(rows, list):  # as pandas splits a table
        headers = unique_headers(map(cell_text, headers))
        return _from_records(
            [
                dict(zip(headers, row, strict=False)) if isinstance(row, list) else row
                for row in rows
            ],
            name,
        )
    are_columns = is_plain_header(keys[:50]) or [*map(exact_role, keys[:2])] == ["text"]
    if _all(values, dict):  # pandas' own default, or records by id
        if are_columns:
            limits.check_shape(len(set().union(*values)), len(keys), name)
            return pd.DataFrame(content, dtype=object)
        return _from_records([{"key": key, **record} for key, record in content.items()], name)
    if _all(values, list):
        if are_columns and len(set(map(len, values))) == 1:
            return pd.DataFrame(content, dtype=object)
        records = [
            {**item, "key": key} if isinstance(item, dict) else {"name": item, "label": key}
            for key, items in content.items()
            for item in items
        ]
        return _from_records(records, name)
    if any(isinstance(value, list | dict) for value in values):
        raise DataError(f"{name} is neither a list of records nor a list of names for each label.")
    if are_columns:
        return _from_records([content], name)
    return pd.DataFrame(content.items(), dtype=object)
