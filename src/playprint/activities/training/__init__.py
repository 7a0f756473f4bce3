"""From episodes to parameters."""
