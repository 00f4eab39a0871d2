"""Check a CSV file's quotes. Arrow would let one that is never closed swallow the rows after it."""

import re
from collections.abc import Iterator

from nameclf.data import limits
from nameclf.errors import DataError

QUOTED = r'"(?:[^"]++|"")*+"'


def whole_records(
    blocks: Iterator[tuple[int, str]], separator: str, name: str
) -> Iterator[tuple[int, str]]:
    """The same text and line numbers, in blocks that end where a record does."""
    edge = re.escape(separator) + r"\n"
    waiting = rest = ""
    for line, block in blocks:
        line -= waiting.count("\n")
        sound, rest = _up_to_open_quote(waiting + block, edge)
        end = len(sound)
        if rest:
            opened = line + sound.count("\n")
            quote = f"The quote on line {opened:,} of {name}"
            if re.match(QUOTED, rest):  # what closes it belongs to a later cell
                break
            limits.TEXT.check(len(rest) - rest.count('""'), f"{quote} is never closed, or its text")
            end = _end(rf'(?:(?:(?<![^{edge}]){QUOTED}|[^"\n]++|")*+\n)*+', sound)
        waiting = sound[end:] + rest
        if end:
            yield line, sound[:end]
    if rest:
        raise DataError(f"{quote} is never closed. Close or remove it.")


def _up_to_open_quote(block: str, edge: str) -> tuple[str, str]:
    """The block's start, with hand-typed quoting put right, and the rest from an open quote on."""
    if '"' not in block:
        return block, ""
    regular = rf'(?:[^"]++|(?<![^{edge}]){QUOTED}(?=[{edge}]))*+'
    padded = re.compile(rf"({QUOTED}) *(?=[{edge}])")
    quotation = re.compile(rf'"[^"{edge}]*"(?!")[^{edge}]*')  # "Weird Al" Yankovic
    pieces, start = [], 0
    while (quote := _end(regular, block, start)) < len(block):
        before = block[start:quote].rstrip(" ")
        if re.match(f"[^{edge}]", before[-1:]):  # in the middle of a cell, a quote is just text
            end = _end(f"[^{edge}]*", block, quote)
            pieces.append(block[start:end])
        elif cell := padded.match(block, quote):
            end = cell.end()
            pieces += [before, cell[1]]
        elif cell := quotation.match(block, quote):
            end = cell.end()
            pieces += [before, '"', cell[0].replace('"', '""'), '"']
        else:
            return "".join(pieces) + before, block[quote:]
        start = end
    return "".join(pieces) + block[start:], ""


def _end(pattern: str, text: str, start: int = 0) -> int:
    match = re.compile(pattern).match(text, start)
    return match.end() if match else start
