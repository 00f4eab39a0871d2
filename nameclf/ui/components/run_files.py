"""A run as files: its model and its report."""

from nameclf.charts.report import report
from nameclf.ui.components.widgets import download
from nameclf.workspace import results
from nameclf.workspace.runs import MODEL, Run


def download_model(run: Run) -> None:
    help = "One file, for the command line, Python or another copy of this app."
    download("Download the model", (run.folder / MODEL).read_bytes, run.name, ".nameclf", help=help)


def download_report(run: Run) -> None:
    def page() -> str:
        split = results.splits(run)[0]
        p = results.predictions(run, split)
        about = f"Trained on {results.data_of(run).title}. Scored on {len(p):,} {results.SPLIT_WORDS[split]} rows."
        remarks = [about, *run.result.notes, *results.remarks(run, split)]
        return report(run.name, remarks, run.model(), p)

    download(
        "Download the report", page, run.name, ".html", help="One HTML page that works offline."
    )
