"""From a run and its mark book's entries to marks and summaries. Nothing here touches a file."""
