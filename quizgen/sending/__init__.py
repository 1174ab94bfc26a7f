"""Giving each student their own files: by mail, as drafts, or through Moodle."""
