from nameclf.ui import session as sessions
from nameclf.ui.compare import head_to_head, runs
from nameclf.ui.compare.curves import progress, shared_curves
from nameclf.ui.compare.manage import manage
from nameclf.ui.compare.presets import queue_presets
from nameclf.ui.components.widgets import heading, lazy_tabs, next_step
from nameclf.workspace.jobs import QUEUE

session = sessions.current()
QUEUE.warm()


def every_run() -> None:
    """Curves come first while they move."""
    views = [runs.run_tables, shared_curves]
    for view in views if all(run.is_over for run in session.own_runs) else views[::-1]:
        view(session)


heading("Which model should I use?")
queue_presets(session)
progress(session)
lazy_tabs(
    {
        "Runs": every_run,
        "Head to head": lambda: head_to_head.head_to_head(session),
        "Rename, delete, download": lambda: manage(session),
    },
    "compare_tab",
    in_address=True,
)
next_step("predict", "Try the current model")
