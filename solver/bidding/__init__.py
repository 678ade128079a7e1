"""One contest: a position, the odds before the dice, fixed opponents and best responses."""
