"""The Evaluate page's views of the model itself: its priors, its tokens, another file, its own file."""

import pandas as pd
import streamlit as st

from nameclf import modelfile
from nameclf.charts import bars
from nameclf.charts.report import report
from nameclf.charts.style import class_colours
from nameclf.classifier import Classifier
from nameclf.data import limits
from nameclf.data.labels import apply_label_map, propose_label_map, rows_to_score
from nameclf.data.table import counted, listed
from nameclf.ui import scoring
from nameclf.ui.monitor import download_model
from nameclf.ui.reading import choose_and_read, remembered, uploader
from nameclf.ui.session import Session
from nameclf.ui.text import file_stem, literal
from nameclf.ui.widgets import chart, download, file_box, lazy_tabs
from nameclf.workspace import results
from nameclf.workspace.runs import Run

_LEAVE_OUT = "(leave out)"
_MOST_MATCHED = 60
_MOST_CLASSES = 12


def evenness_slider(session: Session, run: Run) -> float:
    classifier = run.classifier()
    saved = classifier.trained.evenness
    ends = {0.0: "as frequent as in the data", 1.0: "all classes equal"}
    evenness = st.select_slider(
        "How often to expect each class",
        sorted({step / 20 for step in range(21)} | {saved}),
        saved,
        format_func=lambda value: ends.get(value, f"{value:.0%} towards all equal"),
        key=f"evenness-{run.id}",
        width=420,
        help="Towards equal, small classes are found more often and large ones less. No retraining is needed.",
    )
    if evenness != saved and st.button("Save as a new model", icon=":material/save:"):
        name = f"{run.name}, {evenness:.0%} even"
        session.choose(
            run=session.workspace.add_model(classifier.with_evenness(evenness), name, run).id
        )
        st.rerun()
    return evenness


def tokens(run: Run) -> None:
    weights, strongest = results.token_weights(run), results.strongest_tokens(run)
    colours = class_colours(weights.classes)
    left, right = st.columns(2, gap="large")
    with left:
        label = st.selectbox(
            "The strongest tokens of",
            weights.classes,
            help="Those that pull hardest towards this class.",
        )
        own = strongest[strongest["label"] == label]
        figure = bars.bars(
            own["token"].tolist(),
            {label: (own["weight"], colours[label])},
            "Pull towards the class",
            ".2f",
        )
        caption = "A token's pull is what it adds, on its own, to a class's score."
        chart(figure, f"The strongest tokens of {label}", "strongest", caption)
    with right:
        help = "A word, or a run of letters. ^ marks a name's beginning and \\$ its end."
        typed = st.text_input(
            "Any token", own["token"].iloc[0], live=True, max_chars=200, help=help
        )
        if (feature := weights.find(typed)) is None:
            st.info("The model has no such token.")
            return
        pulls = weights.of(feature).sort_values("after", ascending=False)
        if len(pulls) > _MOST_CLASSES:
            pulls = pd.concat([pulls.head(_MOST_CLASSES - 4), pulls.tail(4)])
        caption = (
            "Its pull on the classes that it favours and opposes most, before and after training."
        )
        chart(bars.token_weights(pulls, colours), caption, "token", caption)


def another_file(run: Run) -> None:
    brought = uploader("Score this model on another labelled file", "other")
    if not brought or (data := choose_and_read(brought)) is None:
        return
    scored = rows_to_score(data)
    if len(scored) < len(data) and not st.toggle(
        "Only the file's test rows", True, help="Others may have been trained on."
    ):
        scored = data
    classes = [str(label) for label in run.classifier().classes_]
    label_map = propose_label_map(scored.class_counts, classes)
    if open_labels := [label for label, match in label_map.items() if match != label][
        :_MOST_MATCHED
    ]:
        matching = st.expander("Match the file's labels to the model's", len(open_labels) <= 10)
        with matching.grid(5, min_column_width=150):
            for label in open_labels:
                options = [_LEAVE_OUT, *classes]
                title = f"{literal(label, 40)} ({scored.class_counts[label]:,})"
                choice = st.selectbox(
                    title,
                    options,
                    options.index(label_map[label] or _LEAVE_OUT),
                    key=f"match-{run.id}-{label}",
                )
                label_map[label] = None if choice == _LEAVE_OUT else choice
    if unknown := [label for label, match in label_map.items() if not match]:
        rows = counted(sum(scored.class_counts[label] for label in unknown), "row")
        st.warning(
            literal(
                f"The model does not know {listed(unknown, 20)}. Left out of the scores: {rows}."
            )
        )
    if len(data.skipped):
        st.caption(
            f"{counted(len(data.skipped), 'row')} could not be read. The Data page would list them."
        )
    request = (run, data, len(scored), *label_map.items())
    p = remembered(
        "other-scores",
        request,
        lambda: run.classifier().evaluate(apply_label_map(scored, label_map)),
    )
    st.subheader(f"On {literal(data.name, 60)}", anchor=False)
    scoring.headline(p, "rows of that file")
    lazy_tabs(
        {
            "Its confusion matrix": lambda: scoring.matrix(run, p, "other"),
            "Its classes": lambda: scoring.classes(p),
        },
        "other_tab",
    )


def download_report(run: Run) -> None:
    def page() -> str:
        split = results.splits(run)[0]
        p = results.predictions(run, split)
        about = f"Trained on {results.data_of(run).title}. Scored on {len(p):,} {results.SPLIT_WORDS[split]} rows."
        remarks = [about, *(run.result or {})["notes"], *results.remarks(run, split)]
        return report(run.name, remarks, run.classifier().trained, p)

    download(
        "Download the report", page, run.name, ".html", help="One HTML page that works offline."
    )


def model_file(session: Session, run: Run) -> None:
    with st.container(horizontal=True):
        download_model(run)
        if run.data:
            download_report(run)
    file = file_box(
        "Open a model file",
        help="A `.nameclf` file. It holds only numbers and text, and runs no code.",
        megabytes=limits.UPLOAD.most if session.workspace.limits else modelfile.LARGEST // 2**20,
    )
    if file and st.session_state.get("opened") != file.file_id:
        classifier = Classifier.from_bytes(file.getvalue(), file.name)
        session.choose(
            run=session.workspace.add_model(
                classifier, file_stem(file.name.removesuffix(".nameclf"))
            ).id
        )
        st.session_state["opened"] = file.file_id
        st.rerun()
