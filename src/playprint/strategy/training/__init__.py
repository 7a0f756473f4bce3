"""From the case base to the model's parameters."""
