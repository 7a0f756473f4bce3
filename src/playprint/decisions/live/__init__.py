"""The answers of `auto`: parameters and one decision to probabilities."""
