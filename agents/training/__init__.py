"""Training networks. Only the learners import torch."""
