"""Compiled work on NumPy's arrays, with the one compiled statement of the bidding in `bidding`."""
