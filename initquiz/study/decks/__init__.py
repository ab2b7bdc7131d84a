"""The decks in the library: their index, and how history follows their edits."""
