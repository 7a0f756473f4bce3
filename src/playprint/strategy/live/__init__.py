"""What runs during a game, on arrays alone: `auto`, the win probability and the styles."""
