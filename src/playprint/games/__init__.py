"""Worlds to play in, and adapters for game engines."""
