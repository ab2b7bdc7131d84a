"""A class that studies one deck on its instructor's server, and sits its exams there."""
