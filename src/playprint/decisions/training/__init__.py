"""From arrays of decisions to parameters and profiles."""
