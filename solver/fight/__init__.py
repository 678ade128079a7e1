"""The whole encounter: solved exactly over every HP total, or estimated where that is too much work."""
