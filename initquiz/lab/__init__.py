"""Measurements and experiments in numpy. Returns data and never draws."""
