"""Questions as plain lines, for pipes, screen readers and small terminals."""
