"""Guided lessons: their file format, the numbers they may quote, and a visitor's way through one."""
