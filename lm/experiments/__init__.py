"""Classroom experiments on top of a model: a known truth, guessing, authors and copying."""
