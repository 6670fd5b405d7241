"""The Streamlit widgets around a view."""
