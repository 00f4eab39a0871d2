"""A run as files: its model and its report."""

from collections.abc import Callable

from nameclf.charts.report import report
from nameclf.errors import StorageError
from nameclf.ui.components.widgets import download
from nameclf.ui.session import Session
from nameclf.workspace import results
from nameclf.workspace.runs import Run


def download_model(session: Session, run: Run) -> None:
    help = "One file, for the command line, Python or another copy of this app."
    _offer(session, run, "Download the model", run.model_file, ".nameclf", help)


def download_report(session: Session, run: Run) -> None:
    def page() -> str:
        split = results.splits(run)[0]
        p = results.predictions(run, split)
        title = results.data_of(run).title
        about = f"Trained on {title}. Scored on {len(p):,} {results.SPLIT_WORDS[split]} rows."
        about = about if run.has_model else f"Scored on {len(p):,} rows of {title}."
        added = str(run.result.start or "")
        said = [
            about,
            results.method(split),
            added,
            *run.result.notes,
            *results.remarks(run, split),
        ]
        return report(run.name, list(filter(None, said)), run.model() if run.has_model else None, p)

    help = "One HTML page that works offline, on all the scored rows, whatever the filter."
    _offer(session, run, "Download the report", page, ".html", help)


def _offer(
    session: Session,
    run: Run,
    label: str,
    content: Callable[[], bytes | str],
    ending: str,
    help: str,
) -> None:
    def if_still_allowed() -> bytes | str:
        if not session.may_use(run):
            raise StorageError("This run has been deleted or withdrawn.")
        return content()

    download(label, if_still_allowed, run.name, ending, help=help, key=f"{ending}-{run.id}")
