"""Open the browser on start, which Streamlit does for a plain script but not for an `st.App`."""

import threading
import webbrowser

import streamlit as st


def open_browser() -> None:
    """Call this from the lifespan: by then Streamlit has settled on a port and is listening on it."""
    if not st.get_option("server.headless"):
        # In a thread, because with some browsers the call lasts until they are closed.
        threading.Thread(target=webbrowser.open, args=(_url(),), daemon=True).start()


def _url() -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    host = st.get_option("browser.serverAddress")
    if host == "localhost" and st.get_option("server.address") not in (None, "", "0.0.0.0", "::"):
        host = st.get_option("server.address")
    if ":" in host:
        host = f"[{host}]"
    return f"{scheme}://{host}:{st.get_option('browser.serverPort')}/{st.get_option('server.baseUrlPath').strip('/')}"
