"""The report's chapter on trajectories."""
