"""Parameters and one observation in, one answer out: arrays and numbers only."""
