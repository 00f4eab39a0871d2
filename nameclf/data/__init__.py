"""Files to a Dataset: read, clean, split and audit; and the built-in sets."""

from nameclf.data.columns import Proposal, propose_columns
from nameclf.data.dataset import Dataset
from nameclf.data.export import to_csv
from nameclf.data.files import Upload
from nameclf.data.labelling import to_dataset
from nameclf.data.loading import BUILT_IN, load_dataset, read_names
from nameclf.data.reader import Source, read_table
from nameclf.data.surnames import SURNAME_POSITIONS
from nameclf.data.table import ChoiceNeeded, Table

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
