"""Folders that are written all or nothing, the pool of workers, and interrupts."""
