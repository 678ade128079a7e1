"""A scenario made ready to play, and what a learner sees of it. Nothing here loads Gymnasium."""
