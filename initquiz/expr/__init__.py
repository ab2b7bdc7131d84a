"""The expression language of authors and learners. It is parsed, and never given to `eval`."""
