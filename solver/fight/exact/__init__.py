"""A whole fight solved exactly, over every HP total."""
