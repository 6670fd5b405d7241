"""The counting model: counts, smoothing, tuning and the arithmetic behind a probability."""
