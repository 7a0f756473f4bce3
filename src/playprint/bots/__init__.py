"""Bots that move through a world as the recorded players did."""
