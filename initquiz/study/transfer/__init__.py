"""Decks in from other programs, and out again."""
