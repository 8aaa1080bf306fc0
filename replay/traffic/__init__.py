"""What live traffic looks like, going by the verdicts that the guard recorded."""
