"""Reading text: its words, numbers, dates and sentences, and how each statement is meant."""
