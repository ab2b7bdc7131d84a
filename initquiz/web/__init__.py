"""The browser: a thin view of the same sessions. Only `initquiz serve` imports it."""
