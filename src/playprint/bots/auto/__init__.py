"""The default method: short clips of recorded play, matched to the moment and kept on course."""
