"""What the pages and the lessons show. A view is a function of an Experiment."""
