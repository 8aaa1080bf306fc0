"""From results to decisions, and from decisions to results. The guard reads and matches the decisions."""
