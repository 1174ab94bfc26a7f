"""What marking gives back: feedback for each student, a report on the class, and grade files."""
