"""Reading a spreadsheet as people save it, and writing one that is safe to open."""
