"""Where texts and results are kept."""
