"""Markdown and LaTeX as terminal text and as HTML."""
