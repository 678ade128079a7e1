"""Finding a card: its vocabulary, the search for its rules, and what following it costs."""
