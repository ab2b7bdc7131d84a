"""One module per use case, shared by the app and the command line."""
