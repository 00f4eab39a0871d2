"""Navigation."""

import streamlit as st
from starlette.middleware import Middleware

from nameclf.home import ASSETS, page_file
from nameclf.server.doorway import Doorway
from nameclf.server.lifespan import lifespan
from nameclf.server.polling import ROUTES
from nameclf.ui.shell import run_page

PAGES = {
    "predict": "search",
    "data": "database",
    "train": "model_training",
    "evaluate": "fact_check",
    "errors": "troubleshoot",
    "compare": "compare_arrows",
}


def main() -> None:
    st.set_page_config(page_icon=str(ASSETS / "icon.svg"), layout="wide")
    st.logo(str(ASSETS / "logo.svg"), size="large")
    pages = [
        st.Page(page_file(name), title=name.title(), icon=f":material/{icon}:")
        for name, icon in PAGES.items()
    ]
    run_page(st.navigation(pages, position="top"))


app = st.App(main, routes=ROUTES, middleware=[Middleware(Doorway)], lifespan=lifespan)
