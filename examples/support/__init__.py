"""A streaming support agent with a lookup and a cancellation."""
