"""How much the server takes. docs/server.md states the same."""

BODY_BYTES = 1_000_000
"""Of an HTTP body, and of a WebSocket message."""
BODY_SECONDS = 30
CONNECTIONS = 2000
"""That one worker has open, if the system lets it have so many files."""
NAME_LENGTH = 200
POINTS, OBJECTS, ROWS, FIELDS, STROKES = 10_000, 1000, 10_000, 1000, 200
OPTIONS = 1000
"""Of one decision, and the actions that a ghost is given weights for."""
DECISIONS = 200
"""Of one `identify`. Each is scored for every profile."""
STEPS = 50_000
"""That the episodes of one call may span. Work grows with them, however few the rows are."""
EXPORT_BYTES = 50_000_000
"""Of a profile that is exported by a call. The command takes any size."""
PLAYERS_A_PAGE = 1000

LIVE_OBJECTS, LIVE_OBJECTS_A_CONNECTION = 10_000, 1000
IDLE_SECONDS = 600
"""A live object that was made over HTTP ends after this long without a call."""

CALLS_A_SECOND = 100
"""The usual rate limit of a player's token: a call in each frame at 60 Hz, and then some."""
BYTES_A_CALL = 10_000
"""Towards the rate limit, a message counts once more for so many of its bytes."""
CONNECTIONS_A_PLAYER, LIVE_OBJECTS_A_PLAYER = 16, 100
"""With a player's token."""

PROFILES_IN_MEMORY = 2000
REPLAYED_STROKES, REPLAYED_DECISIONS = 1000, 5000
"""About so many of a player's latest records are learned again by a new fit of the model."""
KEPT_GAMES, GAMES_DROPPED_AT_ONCE = 2000, 500
"""The served case base has at least so many of the latest games that the server played."""
