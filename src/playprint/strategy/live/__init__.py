"""What a game is played with, as arrays, and the calls of the core that work on them."""
