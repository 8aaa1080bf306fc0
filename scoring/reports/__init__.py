"""A decision, shown: on the terminal, as a page, and in the formats that CI systems read."""
