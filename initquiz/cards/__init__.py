"""A note and a seed give a question; a response gives a verdict."""
