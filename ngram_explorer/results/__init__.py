"""What some settings describe, computed by `lm` and shared between visitors."""
