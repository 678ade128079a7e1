"""The results of `sweep` and `compare`, as tables and charts."""
