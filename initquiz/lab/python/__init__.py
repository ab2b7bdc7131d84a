"""One line of numpy: parsed, worked out from tables of what is allowed, and never executed."""
