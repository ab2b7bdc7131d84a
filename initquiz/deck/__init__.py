"""Deck files to notes and back. Syntax only."""
