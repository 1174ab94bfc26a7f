"""The mark book: all that was answered, awarded and ruled for a run, and how files get into it."""
