"""Paths among objects: what they cost a player, which way to go round, and what is forbidden."""
