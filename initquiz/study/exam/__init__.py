"""Mock exams: choosing the questions, sitting them, and their results."""
