"""Neural networks, as the experiments and the array functions share them."""
