"""Training the evaluator: by self-play on the engine, with the exact solver as a teacher where it reaches."""
