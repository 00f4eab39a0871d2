"""A run as one HTML page that needs nothing else, not even a network."""

from collections.abc import Iterator, Sequence
from html import escape

import pandas as pd
import plotly.graph_objects as go

from nameclf.analysis.confusion import confusion
from nameclf.analysis.findings import findings
from nameclf.analysis.groups import by_confusion, by_region, grouped
from nameclf.analysis.predictions import Predictions
from nameclf.analysis.scores import per_class, reliability, score
from nameclf.analysis.slices import slice_table, weak_slices
from nameclf.charts.confidence import reliability_diagram
from nameclf.charts.curves import learning_curve
from nameclf.charts.matrix import confusion_matrix
from nameclf.model.blend import Model

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1f2a30; max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
li { margin-bottom: .6rem }
h1, h2 { font-family: Georgia, serif }
div:has(> table, > svg[role=img]) { overflow-x: auto }
table { border-collapse: collapse; border: 0 }
th, td { padding: .25rem .9rem .25rem 0; text-align: left; border: 0; border-bottom: 1px solid #e4e1d6 }
"""
_MOST_ERRORS = 50


def report(name: str, remarks: Sequence[str], model: Model | None, p: Predictions) -> str:
    from plotly.offline import get_plotlyjs

    head = f"<meta charset='utf-8'><meta name='viewport' content='width=device-width'><title>{escape(name)}</title>"
    body = "\n".join(
        [
            f"<h1>{escape(name)}</h1>",
            *_sections(model, p, remarks),
        ]
    )
    return (
        f"<!doctype html><html lang='en'><head>{head}<style>{_STYLE}</style>"
        f"<script>{get_plotlyjs()}</script></head><body>{body}</body></html>"
    )


def _sections(model: Model | None, p: Predictions, remarks: Sequence[str]) -> Iterator[str]:
    scores, slices = score(p), weak_slices(p)
    told = [
        f"<li><strong>{escape(each.claim)}</strong> {escape(each.evidence)} <em>{escape(each.remedy)}</em></li>"
        for each in findings(p, scores, slices)
    ]
    yield f"<h2>What matters most</h2><p>It is right on {scores.accuracy.value:.1%} of {len(p):,} rows.</p>"
    yield f"<ol>{''.join(told)}</ol>" if told else "<p>No pattern stands out in its mistakes.</p>"
    table = pd.DataFrame(scores.table(), columns=["score", "value", "95% from", "to"])
    yield "<h2>Scores</h2>" + "".join(f"<p>{escape(remark)}</p>" for remark in remarks)
    yield f"{_table(table)}<p>{scores.left_out} {scores.on_the_start}</p>"
    if model:
        curves = (_chart(learning_curve(model.histories, s)) for s in ("loss", "accuracy"))
        yield "<h2>Training</h2>" + "".join(curves)
    matrix = confusion(p).clustered()
    yield "<h2>Confusion, as a percentage of each true class</h2>"
    if len(matrix.labels) > 30:
        groups = grouped(matrix, by_region(matrix) or by_confusion(matrix))
        yield f"<div>{confusion_matrix(groups, groups.labels, as_shares=True)}</div>"
        yield "<p>Above, groups of classes; below, the largest classes themselves.</p>"
    yield f"<div>{confusion_matrix(matrix, matrix.largest(60), as_shares=True)}</div>"
    yield "<h2>Classes</h2>" + _table(per_class(p))
    if p.has_confidence:
        yield "<h2>Confidence against accuracy</h2>" + _chart(reliability_diagram(reliability(p)))
    if slices:
        yield "<h2>Weak slices</h2>" + _table(slice_table(slices))
    errors = p.table(~p.correct, _MOST_ERRORS)
    yield f"<h2>{'The most confident' if p.has_confidence else 'The first'} mistakes</h2>" + _table(
        errors.assign(text=errors["text"].str[:200])
    )
    if not model:
        return
    settings = {member.history.network: vars(member.network.settings) for member in model.members}
    yield "<h2>Settings</h2>" + _table(
        pd.DataFrame(settings).astype(str).reset_index(names="setting")
    )


def _table(table: pd.DataFrame) -> str:
    return f"<div>{table.to_html(index=False, escape=True, na_rep='', float_format='{:.1%}'.format)}</div>"


def _chart(figure: go.Figure) -> str:
    figure = go.Figure(figure.to_dict()).update_layout(template="plotly_white")
    return figure.to_html(include_plotlyjs=False, full_html=False, config={"displayModeBar": False})
