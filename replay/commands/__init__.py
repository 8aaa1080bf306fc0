"""One module per command, and the groups of options that commands share."""
