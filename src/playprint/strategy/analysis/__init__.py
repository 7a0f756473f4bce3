"""A model's answers as tables."""
