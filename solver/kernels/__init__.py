"""All compiled code, on the one compiled statement of the bidding in `bidding`."""
