"""A course: its course.toml, the defaults for its runs, and the grades of its term."""
