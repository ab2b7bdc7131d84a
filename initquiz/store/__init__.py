"""SQLite: the event log, and the caches that are rebuilt from it and from the decks."""
