"""The paper's experiments, and ours, on any labelled episodes."""
