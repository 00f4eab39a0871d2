"""JSON and JSON Lines, in the shapes that people and pandas write."""

import json
import re
from typing import Any

import pandas as pd

from nameclf.data import limits
from nameclf.data.read.cells.decoding import Text
from nameclf.data.read.cells.frames import read_frame, read_rows
from nameclf.data.read.grid import Grid
from nameclf.data.read.header_words import exact_role, is_plain_header
from nameclf.errors import DataError

_SPACE = re.compile(r"\s*")


def read_json(text: Text) -> Grid:
    lines, values = _values("".join(block for _, block in text.blocks()), text.name)
    one_per_line = len(values) > 1 or (
        text.file.suffix in (".jsonl", ".ndjson") and not isinstance(values[0], list)
    )
    content = values if one_per_line else _unwrapped(values[0])
    if isinstance(content, dict):
        return read_frame(_from_mapping(content, text.name), text.name)
    if not isinstance(content, list) or not content:
        raise DataError(f"{text.name} holds no rows.")
    if _all(content, list):
        return read_rows(content, text.name)
    return read_frame(_from_records(content, text.name), text.name, lines if one_per_line else None)


def _values(source: str, name: str) -> tuple[list[int], list[Any]]:
    """Each top-level value, and the line on which it starts."""
    decoder = json.JSONDecoder()
    lines: list[int] = []
    values = []
    line, start, end = 1, 0, 0
    try:
        while (space := _SPACE.match(source, end)) and space.end() < len(source):
            line, start = line + source.count("\n", start, space.end()), space.end()
            value, end = decoder.raw_decode(source, start)
            lines.append(line)
            values.append(value)
            limits.ROWS.check(len(values), name)
    except json.JSONDecodeError as error:
        raise DataError(
            f"{name} is cut short or is not valid JSON: see line {error.lineno:,} "
            f"({error.msg.removesuffix(' at')})."
        ) from error
    except RecursionError as error:
        raise DataError(f"{name} is nested too deeply to be a table.") from error
    return lines, values


def _all(values: Any, kind: type) -> bool:
    return all(isinstance(value, kind) for value in values)


def _unwrapped(content: Any) -> Any:
    """The rows inside a wrapper such as {"version": 2, "data": [...]}."""
    if not isinstance(content, dict):
        return content
    if isinstance(content.get("columns"), list) and isinstance(content.get("data"), list):
        return [content["columns"], *content["data"]]
    records = [
        value
        for value in content.values()
        if value and isinstance(value, list) and _all(value, dict)
    ]
    return records[0] if len(records) == 1 else content


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    cells = {}
    for key, value in record.items():
        if isinstance(value, dict):
            cells.update(_flat(value, f"{prefix}{key}."))
        else:
            cells[prefix + key] = value
    return cells


def _from_records(records: list[Any], name: str) -> pd.DataFrame:
    limits.ROWS.check(len(records), name)
    rows = [_flat(record) if isinstance(record, dict) else {"text": record} for record in records]
    limits.COLUMNS.check(len(set().union(*rows)), name)
    return pd.DataFrame(rows, dtype=object)


def _from_mapping(content: dict[str, Any], name: str) -> pd.DataFrame:
    keys, values = list(content), content.values()
    are_columns = is_plain_header(keys[:50]) or [*map(exact_role, keys[:2])] == ["text"]
    if _all(values, dict):  # pandas' own default, or records by id
        if are_columns:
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
