"""Records, passages and messages as one table of typed facts."""
