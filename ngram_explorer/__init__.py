"""The app around `lm`. docs/architecture.md leads from a question to its file."""
