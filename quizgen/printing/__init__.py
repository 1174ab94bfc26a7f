"""What is printed for whom, and the stamping and binding of it."""
