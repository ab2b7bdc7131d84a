"""A module for each group of pages. Each has its routes as `pages`."""
