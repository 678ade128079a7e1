"""A running fight in a terminal, or on a pipe."""
