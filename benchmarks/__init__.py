"""Speed, measured beside peers in one run. docs/performance.md has the figures and the method."""
