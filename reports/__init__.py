"""Advice in words, cards, charts, comparisons and the published studies."""
