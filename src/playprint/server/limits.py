"""How much the server takes. docs/server.md states the same."""

BODY_BYTES = 1_000_000
"""Of an HTTP body, and of a WebSocket message."""
BODY_SECONDS = 30
CONNECTIONS = 2000
"""Open WebSockets and HTTP requests under way, together."""
NAME_LENGTH = 200
POINTS, OBJECTS, ROWS, FIELDS, STROKES = 10_000, 1000, 10_000, 1000, 200
OPTIONS = 1000
"""Of one decision, and the actions that a ghost is given weights for."""
DECISIONS = 200
"""Of one `identify`. Each is scored for every profile, while other calls on the model wait."""
STEPS = 50_000
"""That the episodes of one call may span. Work grows with them, however few the rows are."""
EXPORT_BYTES = 50_000_000
"""Of a profile that is exported by a call. The command takes any size."""

LIVE_OBJECTS, LIVE_OBJECTS_A_CONNECTION = 10_000, 1000
IDLE_SECONDS = 600
"""A live object that was made over HTTP ends after this long without a call."""

PROFILES_IN_MEMORY = 1000
REPLAYED_STROKES, REPLAYED_GAMES = 1000, 2000
"""The latest so many of a player's strokes, and of a model's games, are learned on loading."""
REPLAYED_DECISIONS = 5000
"""The same for a player's decisions, which come faster than strokes and each say less."""
