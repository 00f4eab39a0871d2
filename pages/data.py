from nameclf.errors import StorageError
from nameclf.ui import editing, inspecting
from nameclf.ui import session as sessions
from nameclf.ui.sources import bring_data
from nameclf.ui.widgets import heading, lazy_tabs, next_step

session = sessions.current()
stored = session.data

heading("What am I training on?")
bring_data(session)

try:
    inspecting.summary(stored)
except StorageError:
    editing.delete_data(session, stored)
    raise
editing.changes_made(session, stored)
next_step("train", "Train a model on this data")

lazy_tabs(
    {
        "Overview": lambda: inspecting.overview(stored),
        "Audit": lambda: inspecting.findings(session, stored),
        "Rows": lambda: inspecting.rows(stored),
        "As numbers": lambda: inspecting.as_numbers(stored),
        "Edit": lambda: editing.edit_data(session, stored),
    },
    "data_tab",
)
