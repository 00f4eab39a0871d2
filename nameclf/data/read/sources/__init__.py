"""Stage 1. From what the user names to the files that hold the rows."""

import os
from collections.abc import Sequence
from pathlib import Path

from nameclf.data import limits
from nameclf.data.read.files import (
    File,
    Member,
    Selection,
    Upload,
    from_path,
    from_upload,
    not_a_table,
)
from nameclf.data.read.sources import folders
from nameclf.errors import DataError

type OneSource = str | os.PathLike[str] | Upload

_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def select_files(source: OneSource | Sequence[OneSource]) -> Selection:
    if not isinstance(source, str | os.PathLike | Upload):
        if len(source) == 1:
            return select_files(source[0])
        return _among([_file(item) for item in source], f"{len(source)} files")
    if not isinstance(source, Upload) and os.path.isdir(path := _path(source)):  # noqa: PTH112
        return _among(folders.files_in(path), path.resolve().name)
    file = _file(source)
    limits.check_unpacked(file.size, file.name)
    file = file.gunzipped()
    if file.is_zip():
        members = file.members()
        paths = {str(member.path) for member in members}
        if "word/document.xml" in paths:
            raise not_a_table(file.name)
        if paths.isdisjoint(_WORKBOOK_PARTS):
            return _among(members, file.name)
    return Selection(file.name, [Member(file)], alone=True)


def _among(files: list[File], name: str) -> Selection:
    chosen, others = folders.choose(files, name)
    limits.check_unpacked(sum(file.size for file in chosen), name)
    are_splits = all(map(folders.split_in_name, chosen))
    members, size = [], 0
    for file in map(File.gunzipped, chosen):
        size += file.size
        limits.check_unpacked(size, name)
        if len(chosen) == 1:
            members.append(Member(file))
        elif are_splits:
            members.append(Member(file, folders.split_in_name(file)))
        else:
            members.append(Member(file, folders.split_of_folder(file), is_label_file=True))
    return Selection(name, members, [str(file.path) for file in others])


def _path(source: str | os.PathLike[str]) -> Path:
    if not os.fspath(source):
        raise DataError("No file was named.")
    return Path(os.path.expanduser(source))  # noqa: PTH111 (Path's own raises for ~nobody)


def _file(source: OneSource) -> File:
    return from_upload(source) if isinstance(source, Upload) else from_path(_path(source))
