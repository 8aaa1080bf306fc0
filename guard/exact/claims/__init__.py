"""What a reply states: its values, each with its mood and the words that say what it is about."""
