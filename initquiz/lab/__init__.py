"""numpy: the array language of cards, and the experiments. It returns data and never draws."""
