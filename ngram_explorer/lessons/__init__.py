"""Guided lessons: their file format, the numbers they may quote, and the player."""
