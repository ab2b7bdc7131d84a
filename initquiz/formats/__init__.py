"""One module per outside format, to and from notes."""
