"""Hands a deck from its author to learners: packs it, fetches it, and brings new versions."""
