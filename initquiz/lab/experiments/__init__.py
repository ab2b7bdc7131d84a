"""One experiment a file. Each defines EXPERIMENT, and goes by the name of its file."""
