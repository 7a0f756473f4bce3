"""A model's answers as tables and words."""
