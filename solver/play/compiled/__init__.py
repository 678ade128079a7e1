"""A whole Bhakashal fight as a learner meets it, in compiled code."""
