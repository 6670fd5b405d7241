"""Models that learn by gradient descent. Read table.py, then network.py, then training.py."""
