"""A card as text, Markdown, printable HTML or a stored file."""

from .formats import LAYOUTS, card_html, card_json, card_markdown, card_text

__all__ = ["LAYOUTS", "card_html", "card_json", "card_markdown", "card_text"]
