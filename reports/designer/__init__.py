"""A designer's questions: how HP is best spent in one scenario, and what a change to it does."""
