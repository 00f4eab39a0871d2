"""Which of several files hold the data: in a folder, in a zip, or uploaded together."""

import re
from collections import defaultdict
from pathlib import Path, PurePosixPath

from nameclf.data import limits
from nameclf.data.read.files import File, from_path
from nameclf.data.read.header_words import SPLIT_NAMES
from nameclf.errors import DataError
from nameclf.wording import listed

_TABLE = re.compile(r"\.(csv|tsv|xls[xmb]?|ods|json|jsonl|ndjson|parquet)(\.gz)?$", re.I)
_LIST = re.compile(r"\.txt(\.gz)?$", re.I)
_PAPERWORK = re.compile(
    r"(read[ _-]?me|licen[cs]e|copying|notice|notes|changelog|credits|citation|sources"
    r"|requirements)(?![a-z])",
    re.I,
)
_LITTER = (".", "__MACOSX", "~$")


def files_in(folder: Path) -> list[File]:
    files = []
    for parent, folders, names in folder.walk():
        folders[:] = [name for name in folders if not name.startswith(_LITTER)]
        paths = (parent / name for name in names)
        files += [from_path(path, folder) for path in paths if path.is_file()]
    return files


def is_list(file: File) -> bool:
    return bool(_LIST.search(file.name))


def may_hold_rows(name: str) -> bool:
    return bool(_TABLE.search(name) or _LIST.search(name))


def split_in_name(file: File) -> str | None:
    """The split of a file such as train.csv or names_test.txt."""
    words = re.findall("[a-z]+", file.name.lower())
    return next((SPLIT_NAMES[word] for word in words if word in SPLIT_NAMES), None)


def split_of_folder(file: File) -> str | None:
    return SPLIT_NAMES.get(file.path.parent.name.lower())


def choose(files: list[File], name: str) -> tuple[list[File], list[File]]:
    """The files to read (one table, its splits, or label files), and those left out."""
    files = sorted(
        (
            file
            for file in files
            if not any(part.startswith(_LITTER) and part != ".." for part in file.path.parts)
        ),
        key=lambda file: file.path,
    )
    useful = [file for file in files if not _PAPERWORK.match(file.name)]
    tables = [file for file in useful if _TABLE.search(file.name)]
    lists = _lists(useful, name)
    chosen = max(tables, lists, key=lambda group: sum(file.size for file in group))
    if tables and len(lists) == 1:
        chosen = tables
    if not chosen:
        raise DataError(f"{name} holds no table and no <Label>.txt files.")
    if chosen is tables and len(tables) > 1 and not all(map(split_in_name, tables)):
        raise DataError(
            f"{name} holds several tables: {listed([file.name for file in tables])}. Load one."
        )
    limits.CLASSES.check(len({file.name for file in chosen}), f"{name}, at one class a file,")
    return chosen, sorted(set(files) - set(chosen), key=lambda file: file.path)


def _lists(files: list[File], name: str) -> list[File]:
    """The text files of the one folder that has several, or of its train/ and test/ folders."""
    folders: dict[PurePosixPath, list[File]] = defaultdict(list)
    for file in filter(is_list, files):
        folders[file.path.parents[1 if split_of_folder(file) else 0]].append(file)
    several = {path: group for path, group in folders.items() if len(group) > 1} or folders
    if len(several) > 1:
        raise DataError(
            f"{name} has text files in several folders: {listed(list(map(str, several)))}. "
            "Load one folder of <Label>.txt files."
        )
    return next(iter(several.values()), [])
