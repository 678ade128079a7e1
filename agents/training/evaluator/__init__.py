"""Training the evaluator by self-play on the engine."""
