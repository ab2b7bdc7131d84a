"""Studying for an exam date."""
