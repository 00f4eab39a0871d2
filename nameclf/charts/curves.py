"""Learning curves."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from nameclf.charts.style import (
    PERCENT,
    QUIET,
    RIGHT,
    WRONG,
    Trace,
    figure,
    literal,
    title,
    translucent,
)
from nameclf.training.history import History

_MOST_POINTS = 400
_DASHES = ("solid", "dash", "dot", "dashdot", "longdash")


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


def _per_step(history: History) -> Trace:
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
        "line": {"color": translucent(RIGHT, 0.35), "width": 1},
        "hoverinfo": "skip",
    }


def learning_curve(histories: Sequence[History], score: str) -> go.Figure:
    """`score` is "loss" or "accuracy". An ensemble's members differ in their dashes."""
    alone, is_loss = len(histories) == 1, score == "loss"
    traces = [
        _per_step(history) | {"showlegend": not n} for n, history in enumerate(histories) if is_loss
    ]
    for history, dash in zip(histories, _DASHES, strict=False):
        for split, name, hue in (("train", "train", RIGHT), ("val", "validation", WRONG)):
            if split == "train" or not history.epochs or history.epochs[0].val_loss is not None:
                name = name if alone else f"{history.network} {split}"
                line = {"color": hue, "dash": dash}
                traces.append(
                    _per_epoch(history, f"{split}_{score}", name, line, ".3f" if is_loss else ".1%")
                )
    shapes = []
    if alone and histories[0].ending != "running" and histories[0].best_epoch:
        kept = histories[0].epochs[histories[0].best_epoch - 1].step / histories[0].steps_per_epoch
        label = {"text": "kept ", "textangle": 0, "textposition": "middle", "xanchor": "right"}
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
    planned = max((h.planned_steps / h.steps_per_epoch for h in histories), default=1)
    return figure(
        traces,
        300 if alone else 360,
        xaxis=title("Epoch") | {"range": [0, planned * 1.02]},
        yaxis=title("Loss") | {"rangemode": "tozero"} if is_loss else title("Accuracy") | PERCENT,
        showlegend=True,
        hovermode="x unified",
        shapes=shapes,
    )


def run_curves(runs: Sequence[tuple[str, str, Sequence[History]]], score: str) -> go.Figure:
    """Several runs' validation curves, each given as its name, its colour and its histories."""
    traces = [
        _per_epoch(
            history,
            f"val_{score}",
            literal(name if len(histories) == 1 else f"{name} ({history.network})", 40),
            {"color": hue, "dash": dash},
            ".3f" if score == "loss" else ".1%",
        )
        for name, hue, histories in runs
        for history, dash in zip(histories, _DASHES, strict=False)
    ]
    yaxis = title(f"Validation {score}") | (PERCENT if score == "accuracy" else {})
    xaxis = title("Epoch") | {"rangemode": "tozero"}
    return figure(traces, 360, xaxis=xaxis, yaxis=yaxis, showlegend=True, hovermode="x unified")
