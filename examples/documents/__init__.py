"""An app that answers questions from a fictional company's handbook."""
