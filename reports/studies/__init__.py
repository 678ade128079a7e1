"""The published studies: modules whose `build(folder)` writes one, and whose docstring says what it is."""
