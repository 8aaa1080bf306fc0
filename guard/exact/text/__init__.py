"""Plain text: its words, its outline and its moods."""
