"""Every answer and piece of advice. Nothing else chooses between an exact answer and an estimate."""
