"""Homework online: the page that students fill in, and the files that they hand in."""
