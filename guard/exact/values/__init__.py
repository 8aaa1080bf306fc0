"""The types of value. Each can be read from text and compared, and none sees the evidence."""
