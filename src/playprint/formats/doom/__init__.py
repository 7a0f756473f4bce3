"""Doom demos (`.lmp`), which hold inputs, and ghost files (`.gst`), which hold their positions."""
