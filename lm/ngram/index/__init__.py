"""The packed index that makes counting fast. It holds what `lm.plain` keeps in a Counter, and nothing more."""
