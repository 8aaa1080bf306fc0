"""The release decision: counting results, comparing them with a baseline, and the audit history."""
