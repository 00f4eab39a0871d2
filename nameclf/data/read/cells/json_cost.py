"""How many rows and values a JSON file holds, counted before any of them is built."""

import numpy as np

from nameclf.data import limits
from nameclf.data.read.cells.decoding import Text
from nameclf.errors import DataError

_DEEPEST = 64
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{},'))


def check_json_size(text: Text) -> None:
    """Only quotes, brackets and commas are looked at. Whether it is valid is the parser's job."""
    opened, commas = np.zeros((2, _DEEPEST + 1), np.int64)  # at each depth
    depth, in_string, escape = 0, False, b""
    for _, piece in text.pieces():
        plain = (escape + piece.encode()).replace(b"\\\\", b"")
        escape = b"\\" if plain.endswith(b"\\") else b""
        marks = np.frombuffer(plain.replace(b'\\"', b"").translate(None, _NOT_STRUCTURE), np.uint8)
        is_quote = marks == ord('"')
        marks = marks[np.logical_xor.accumulate(is_quote) == in_string]
        in_string ^= bool(np.count_nonzero(is_quote) % 2)
        opens = (marks == ord("[")) | (marks == ord("{"))
        closes = (marks == ord("]")) | (marks == ord("}"))
        depths = depth + np.cumsum(opens.astype(np.int8) - closes)
        depth = int(depths[-1]) if len(depths) else depth
        if depths.max(initial=0) > _DEEPEST:
            raise DataError(f"{text.name} is nested too deeply to be a table.")
        opened += np.bincount(depths[opens].clip(0), minlength=len(opened))
        commas += np.bincount(depths[marks == ord(",")].clip(0), minlength=len(opened))
        # JSON Lines has a row per outermost value; otherwise the rows are some list's items.
        limits.ROWS.check(int(max(opened[1], (commas / opened.clip(1)).max())), text.name)
        limits.CELLS.check(int(commas.sum()), text.name)
