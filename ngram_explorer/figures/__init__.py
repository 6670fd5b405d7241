"""Plotly figures as plain dictionaries, which are quick enough to build for every step of a drag."""
