"""Bakkes, Spronck and van den Herik, "Opponent modelling for case-based adaptive game AI"."""
