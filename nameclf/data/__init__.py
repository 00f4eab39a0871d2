"""Files to a Dataset: read, clean, split and audit; and the built-in sets."""

from nameclf.data.dataset import Dataset
from nameclf.data.export import to_csv
from nameclf.data.loading import BUILT_IN, load_dataset, read_names
from nameclf.data.read.files import Upload
from nameclf.data.read.pipeline import Source, read_table, to_dataset
from nameclf.data.read.roles import Proposal, propose_columns
from nameclf.data.read.table import ChoiceNeeded, Table
from nameclf.text.surnames import SURNAME_POSITIONS

__all__ = [
    "BUILT_IN",
    "SURNAME_POSITIONS",
    "ChoiceNeeded",
    "Dataset",
    "Proposal",
    "Source",
    "Table",
    "Upload",
    "load_dataset",
    "propose_columns",
    "read_names",
    "read_table",
    "to_csv",
    "to_dataset",
]
