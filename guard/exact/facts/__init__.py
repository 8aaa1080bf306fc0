"""Reading any app's records from their keys and values, and telling which record a statement is about."""
