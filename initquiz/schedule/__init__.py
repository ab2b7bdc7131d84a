"""Events give memories, and memories give the cards to study. Pure: time is an argument."""
