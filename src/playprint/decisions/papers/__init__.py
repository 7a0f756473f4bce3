"""The `clusters` method, with actions as the responses.

Bindewald, Peterson and Miller, "Clustering-Based Real-Time Player Modeling", section III.
"""
