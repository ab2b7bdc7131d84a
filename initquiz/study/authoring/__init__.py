"""What a deck's author uses: a starter deck, a preview and the checks."""
