"""StarCraft II replays (`.SC2Replay`): the tracker events of a game between two sides."""
