"""Fitting: from encoded strokes to parameters and profiles."""
