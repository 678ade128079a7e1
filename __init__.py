"""Grapplewise: an AI opponent and strategy solver for tabletop grappling. Start at `grapplewise.agents`."""
