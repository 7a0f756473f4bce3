"""Starting and stopping the workers, and what they do between calls."""
