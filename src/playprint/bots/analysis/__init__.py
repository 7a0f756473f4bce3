"""Play in a world, written down as tracks."""
