from nameclf.errors import StorageError
from nameclf.ui import session as sessions
from nameclf.ui.components import versions
from nameclf.ui.components.widgets import heading, lazy_tabs, next_step
from nameclf.ui.data import summary
from nameclf.ui.data.audit import findings
from nameclf.ui.data.edit import delete_data, edit_data
from nameclf.ui.data.numbers import as_numbers
from nameclf.ui.data.overview import overview
from nameclf.ui.data.rows import rows
from nameclf.ui.data.sources import bring_data

session = sessions.current()
stored = session.data

heading("What am I training on?")
bring_data(session)

try:
    summary.summary(stored)
except StorageError:
    delete_data(session, stored)
    raise
versions.changes_made(session, stored)
next_step("train", "Train a model on this data")

lazy_tabs(
    {
        "Overview": lambda: overview(stored),
        "Audit": lambda: findings(session, stored),
        "Rows": lambda: rows(stored),
        "As numbers": lambda: as_numbers(stored),
        "Edit": lambda: edit_data(session, stored),
    },
    "data_tab",
)
