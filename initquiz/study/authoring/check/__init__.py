"""Finds what is wrong with a deck before a learner does."""
