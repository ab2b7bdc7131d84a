"""Other programs' HTML as deck Markdown."""
