"""A card as text, Markdown, printable HTML or a stored file."""

from .formats import card_html, card_json, card_markdown, card_text, card_writer

__all__ = ["card_html", "card_json", "card_markdown", "card_text", "card_writer"]
