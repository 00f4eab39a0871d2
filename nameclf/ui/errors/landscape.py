"""The map of the rows as the model sees them."""

import numpy as np
import streamlit as st

from nameclf.charts.landscape import landscape_chart
from nameclf.charts.style import class_colours
from nameclf.ui.components.widgets import chart
from nameclf.ui.errors.row_list import View, list_rows
from nameclf.workspace import results
from nameclf.workspace.runs import Run


def landscape(view: View) -> None:
    if not view.run.has_model:
        st.info("The map shows how a model sees its rows, and this run has only the answers.")
        return
    with st.spinner("Laying the rows out…", show_time=True):
        points = results.points(Run(view.run.folder), view.split)
    every = results.predictions(view.run, view.split).data.rows.index
    points = points.assign(position=view.p.data.rows.index.get_indexer(every[points["position"]]))
    points = points[points["position"] >= 0]
    figure = landscape_chart(points, view.p, class_colours(view.run.model().labels))
    caption = (
        f"{len(points):,} rows as the model sees them, coloured by true class. Crosses are "
        "mistakes. Hover to read one; draw round some to list them."
    )
    alt, key = (
        "A map of the rows, with mistakes marked",
        f"landscape-{view.run.id}-{view.split}-{hash(view.filter)}",
    )
    if selected := chart(figure, alt, key, caption, on_select="rerun").selection.points:
        inside = np.zeros(len(view.p), bool)
        inside[points["position"].to_numpy()[[point["point_index"] for point in selected]]] = True
        list_rows(view, inside, "landscape")
