"""What is wrong with the data, and the buttons that fix it."""

from functools import partial

import streamlit as st

from nameclf.ui.components.actions import action
from nameclf.ui.components.markup import literal
from nameclf.ui.components.widgets import table
from nameclf.ui.data.summary import ICONS
from nameclf.ui.session import Session
from nameclf.wording import counted
from nameclf.workspace import results
from nameclf.workspace.datasets import StoredData


def findings(session: Session, stored: StoredData) -> None:
    found = results.audit_of(stored).findings
    if not found:
        st.success("The audit found nothing wrong.", icon=":material/check_circle:")
        return
    st.caption("A fix makes a new version of the data, and leaves this one as it is.")
    for number, finding in enumerate(found):
        key = f"{stored.id}-{number}"
        with st.card(
            literal(finding.title), icon=ICONS[finding.severity], border=True, height="content"
        ):
            st.write(literal(finding.detail))
            with st.container(horizontal=True, vertical_alignment="center"):
                for place, fix in enumerate(finding.fixes):
                    apply = partial(session.edit, stored, fix.apply)
                    action(literal(fix.label), f"fix-{key}-{place}", apply, icon=":material/build:")
                show = st.toggle(f"Show the {counted(len(finding.rows), 'row')}", key=f"{key}-rows")
            if show:
                table(
                    stored.load().table().loc[finding.rows], "The rows that this finding is about"
                )
