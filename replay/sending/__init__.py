"""Sending cases to a candidate build, and keeping its answers as transcripts."""
