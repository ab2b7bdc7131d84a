"""Draws the lab's charts, for the terminal and as SVG, on the same axes."""
