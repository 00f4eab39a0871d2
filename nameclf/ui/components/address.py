"""What the page's address says of the view, so that a link or a reload opens it again.

browser/back.js writes it. Set from the server, each change would be an entry for Back to undo.
"""

import json
from collections.abc import Sequence
from html import escape

import streamlit as st


def tell(values: dict[str, str | Sequence[str]]) -> None:
    """A blank takes that name out of the address."""
    listed = {
        name: list(filter(None, [value] if isinstance(value, str) else value))
        for name, value in values.items()
    }
    st.html(f'<span class="address" data-address="{escape(json.dumps(listed))}"></span>')


def asked(name: str) -> list[str]:
    """What the link by which this tab came said. Only the first to ask is told."""
    return st.session_state.get("address", {}).pop(name, [])
