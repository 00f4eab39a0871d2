from nameclf.errors import StorageError
from nameclf.ui import session as sessions
from nameclf.ui.components.versions import changes_made
from nameclf.ui.components.widgets import heading, lazy_tabs, next_step
from nameclf.ui.data.audit import findings
from nameclf.ui.data.edit import edit_data
from nameclf.ui.data.history import history
from nameclf.ui.data.numbers import as_numbers
from nameclf.ui.data.overview import overview
from nameclf.ui.data.rows import rows
from nameclf.ui.data.sources import bring_data
from nameclf.ui.data.summary import summary

session = sessions.current()
stored = session.data

heading("What am I training on?")
bring_data(session)

try:
    summary(stored)
except StorageError:
    history(session, stored)
    raise
changes_made(session, stored)
next_step("train", "Train a model on this data")

lazy_tabs(
    {
        "Overview": lambda: overview(stored),
        "Audit": lambda: findings(session, stored),
        "Rows": lambda: rows(stored),
        "As numbers": lambda: as_numbers(stored),
        "Edit": lambda: edit_data(session, stored),
        "Versions": lambda: history(session, stored),
    },
    "data_tab",
    in_address=True,
)
