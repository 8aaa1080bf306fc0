"""Re-send recorded requests through a candidate build: the `replay` command."""
