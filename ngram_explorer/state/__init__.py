"""The settings of an experiment, and the links that carry them."""
