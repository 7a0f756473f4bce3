"""The method of Bakkes, Spronck and van den Herik.

From "Opponent modelling for case-based adaptive game AI".
"""
