"""The advisor, agents by name, training and the arena."""
