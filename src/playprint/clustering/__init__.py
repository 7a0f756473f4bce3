"""Clustering of points."""

from playprint.clustering.hierarchy import ward

__all__ = ["ward"]
