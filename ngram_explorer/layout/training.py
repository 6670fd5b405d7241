"""What a page shows while the model that it needs is being trained."""

import streamlit as st

from lm.errors import InputError
from ngram_explorer.results.learned import StillTrainingError
from ngram_explorer.results.models import Fitted


@st.fragment(run_every=0.4)
def show_progress(fitted: Fitted) -> None:
    try:
        fitted.spec.build(fitted.data)
    except StillTrainingError as still:
        st.progress(still.share_done, f"{still} The Learning page lets you watch.")
        return
    except InputError:
        pass  # the page will say why
    st.rerun()
