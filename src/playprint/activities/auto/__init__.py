"""The default method: kernel ridge regression over several views of an episode."""
