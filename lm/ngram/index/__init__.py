"""The packed index that makes counting fast. It holds what `lm.plain` keeps in a Counter, and nothing more.

Start at levels.py: a level is the n-grams of one order. counts.py holds a text's levels, and lookup.py reads evidence
from them. counting.py makes them; the files that it calls are only there for speed.
"""
