"""Reviews and drills: which cards come, and what becomes of each answer."""
