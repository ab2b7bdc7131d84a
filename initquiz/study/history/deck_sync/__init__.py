"""Carries the home's decks between machines, as versions that merge note by note."""
