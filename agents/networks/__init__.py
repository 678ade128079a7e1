"""Trained networks: how they play, how they are stored, and those that ship."""
