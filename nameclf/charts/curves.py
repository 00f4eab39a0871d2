"""Learning curves."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from nameclf.charts.style import (
    PERCENT,
    QUIET,
    RIGHT,
    WRONG,
    Trace,
    colour,
    figure,
    plotly_text,
    title,
    translucent,
)
from nameclf.model.history import History

_MOST_POINTS = 400


def _per_epoch(history: History, score: str, name: str, line: dict[str, str], digits: str) -> Trace:
    return {
        "type": "scatter",
        "mode": "lines+markers"
        if history.planned_steps / history.steps_per_epoch <= 30
        else "lines",
        "x": [epoch.step / history.steps_per_epoch for epoch in history.epochs],
        "y": [getattr(epoch, score) for epoch in history.epochs],
        "name": name,
        "line": line,
        "marker": {"size": 5},
        "hovertemplate": f"%{{y:{digits}}}",
    }


def _per_step(history: History, hue: str) -> Trace:
    losses = np.array(history.step_loss)
    stride = 1 + history.planned_steps // _MOST_POINTS
    starts = np.arange(0, len(losses), stride)
    ends = np.minimum(starts + stride, len(losses))
    return {
        "type": "scatter",
        "mode": "lines",
        "x": (ends / history.steps_per_epoch).round(3).tolist(),
        "y": (np.add.reduceat(losses, starts) / (ends - starts)).round(3).tolist()
        if len(losses)
        else [],
        "name": "each step",
        "line": {"color": translucent(hue, 0.55), "width": 1},
        "hoverinfo": "skip",
    }


def _range_if_empty(traces: Sequence[Trace]) -> dict[str, list[int]]:
    """Left to itself, Plotly would show accuracies from -100% to 400%."""
    return {} if any(y is not None for trace in traces for y in trace["y"]) else {"range": [0, 1]}


def learning_curve(histories: Sequence[History], score: str) -> go.Figure:
    """`score` is "loss" or "accuracy". An ensemble's members differ in colour."""
    alone, is_loss = len(histories) == 1, score == "loss"
    digits, traces = ".3f" if is_loss else ".1%", []
    for number, history in enumerate(histories):
        hue = colour(number)
        train = _per_epoch(history, f"train_{score}", "train", {"color": hue}, digits)
        val = _per_epoch(history, f"val_{score}", "validation", {"color": WRONG}, digits)
        stepping = is_loss and (alone or history.ending == "running")
        steps = [_per_step(history, hue)] if stepping else []
        own = [*steps, train] + ([val] if None not in val["y"] else [])
        if alone and not is_loss and any(epoch.started_accuracy for epoch in history.epochs):
            line = {"color": colour(2), "dash": "dash"}
            started = _per_epoch(history, "started_accuracy", "with the start", line, digits)
            own.append(started | {"mode": "lines"})
        if not alone:  # one entry in the legend for each member
            train |= {"mode": "lines", "line": {"color": hue, "dash": "dot", "width": 1}}
            val["line"] = {"color": hue}
            for trace in own:
                trace |= {"legendgroup": history.network, "showlegend": trace is own[-1]}
                trace["name"] = history.network + ("" if trace is own[-1] else " train")
        traces += own
    shapes = []
    if alone and histories[0].ending != "running" and histories[0].best_epoch:
        kept = histories[0].epochs[histories[0].best_epoch - 1].step / histories[0].steps_per_epoch
        label = {"text": "kept ", "textangle": 0, "xanchor": "right"}
        # At the end of the line that the curves have left.
        label |= {"textposition": "end" if is_loss else "start"}
        label |= {"yanchor": "top" if is_loss else "bottom"}
        shapes = [
            {
                "type": "line",
                "x0": kept,
                "x1": kept,
                "y0": 0,
                "y1": 1,
                "yref": "paper",
                "label": label,
            }
            | {"line": {"color": QUIET, "dash": "dot", "width": 1}}
        ]
    yaxis = title("Loss") | {"rangemode": "tozero"} if is_loss else title("Accuracy") | PERCENT
    planned = max((h.planned_steps / h.steps_per_epoch for h in histories), default=1)
    return figure(
        traces,
        300 if alone else 360,
        xaxis=title("Epoch") | {"range": [0, planned * 1.02]},
        yaxis=yaxis | _range_if_empty(traces),
        showlegend=True,
        hovermode="x unified",
        shapes=shapes,
    )


def run_curves(runs: Sequence[tuple[str, str, Sequence[History]]], score: str) -> go.Figure:
    """Several runs' validation curves, each given as its name, its colour and its histories."""
    digits = ".3f" if score == "loss" else ".1%"
    traces = [
        _per_epoch(history, f"val_{score}", plotly_text(name, 40), {"color": hue}, digits)
        | {"legendgroup": str(number), "showlegend": history is histories[0]}
        | ({"mode": "lines", "opacity": 0.6} if len(history.epochs) > 1 < len(histories) else {})
        for number, (name, hue, histories) in enumerate(runs)
        for history in histories
    ]
    yaxis = title(f"Validation {score}") | (PERCENT if score == "accuracy" else {})
    xaxis = title("Epoch") | {"rangemode": "tozero"}
    return figure(
        traces,
        360,
        xaxis=xaxis,
        yaxis=yaxis | _range_if_empty(traces),
        showlegend=True,
        hovermode="x unified",
    )


def growth_curve(curve: pd.DataFrame) -> go.Figure:
    """Accuracy against training rows. Each step to the right doubles them."""
    both: Trace = {"type": "scatter", "mode": "lines+markers", "hovertemplate": "%{y:.1%}"}
    both["x"] = [f"{rows:,}" + "\u200b" * n for n, rows in enumerate(curve["rows"])]  # kept apart
    margins = {"array": curve["margin"].tolist(), "color": translucent(RIGHT, 0.5), "thickness": 1}
    traces: list[Trace] = [
        {
            "y": curve["accuracy"].tolist(),
            "name": "accuracy",
            "error_y": margins,
            "line": {"color": RIGHT},
        },
        {
            "y": curve["balanced_accuracy"].tolist(),
            "name": "balanced",
            "line": {"color": WRONG, "dash": "dot"},
        },
    ]
    return figure(
        [both | trace for trace in traces],
        320,
        xaxis=title("Training rows") | {"type": "category"},
        yaxis=title("Accuracy") | PERCENT,
        showlegend=True,
        hovermode="x unified",
    )
