"""The human study in section IV-D of "Clustering-Based Real-Time Player Modeling"."""
