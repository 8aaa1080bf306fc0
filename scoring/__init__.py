"""Track B: judge transcripts against their facts, and decide on a release."""
