"""Games whose rounds are all alike, solved one round at a time."""
