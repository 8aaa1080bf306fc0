"""Track A: check each live reply against its facts, with no model."""
