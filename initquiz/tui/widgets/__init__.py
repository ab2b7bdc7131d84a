"""Widgets show and report. They hold no grading and no SQL."""
