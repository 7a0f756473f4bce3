"""The experiments of both papers, and ours, on any strokes."""
