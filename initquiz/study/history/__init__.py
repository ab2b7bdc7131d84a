"""Keeps the learner's data safe: backups, repair and sync."""
