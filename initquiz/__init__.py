"""Spaced repetition that draws fresh numbers, grades by value and names the mistake."""

__version__ = "0.6.0"
