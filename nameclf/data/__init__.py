"""Files to a Dataset: read, clean, split and audit; and the built-in sets."""

from nameclf.data.dataset import Dataset
from nameclf.data.export import to_csv, to_xlsx
from nameclf.data.loading import BUILT_IN, load_dataset, read_names
from nameclf.data.read.cells.decoding import ENCODINGS
from nameclf.data.read.files import Upload
from nameclf.data.read.pipeline import Source, preview_names, read_table, to_dataset
from nameclf.data.read.roles import Proposal, propose_columns
from nameclf.data.read.roles.name_parts import name_parts
from nameclf.data.read.table import ChoiceNeeded, Table
from nameclf.text.surnames import SURNAME_POSITIONS

__all__ = [
    "BUILT_IN",
    "ENCODINGS",
    "SURNAME_POSITIONS",
    "ChoiceNeeded",
    "Dataset",
    "Proposal",
    "Source",
    "Table",
    "Upload",
    "load_dataset",
    "name_parts",
    "preview_names",
    "propose_columns",
    "read_names",
    "read_table",
    "to_csv",
    "to_dataset",
    "to_xlsx",
]
