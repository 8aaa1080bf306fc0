"""Runnable apps that show factbound at work. They are not installed with it."""
