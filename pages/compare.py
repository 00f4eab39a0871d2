from nameclf.ui import comparing, run_list
from nameclf.ui import session as sessions
from nameclf.ui.widgets import heading, lazy_tabs, next_step
from nameclf.workspace.jobs import QUEUE

session = sessions.current()
QUEUE.warm()

heading("Which model should I use?")
run_list.queue_presets(session)
run_list.shared_curves(session)
lazy_tabs(
    {
        "Runs": lambda: run_list.run_tables(session),
        "Head to head": lambda: comparing.head_to_head(session),
        "Rename, delete, download": lambda: run_list.manage(session),
    },
    "compare_tab",
)
next_step("predict", "Try the current model")
