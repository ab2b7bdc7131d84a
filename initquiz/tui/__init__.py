"""The Textual app. Textual reads the variables below when it is imported."""

import os

# Under the kitty keyboard protocol, a long commit from an input method arrives as garbage.
os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
# A change of layout takes two or three frames. Nothing is animated, so more of them cost nothing.
os.environ.setdefault("TEXTUAL_FPS", "480")
