"""What the two writers of files to edit, `latex` and `word`, have in common."""
