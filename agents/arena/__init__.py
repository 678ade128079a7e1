"""Agents scored against the optimum and against each other."""
