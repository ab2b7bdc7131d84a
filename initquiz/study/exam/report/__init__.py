"""A class's saved exam results, by student, by question and by mistake."""
