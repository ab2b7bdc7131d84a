"""The functions that `sample`, `measure` and `demo` may call."""
