"""The Textual app."""

import os

# Under the kitty keyboard protocol, a long commit from an input method arrives as garbage.
# Textual reads this when it is imported.
os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
