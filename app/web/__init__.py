"""The page for a phone at the table, and the server behind it."""
