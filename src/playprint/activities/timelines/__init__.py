"""Answers for every moment: which activity, and which hidden fluents."""
