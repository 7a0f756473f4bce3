"""How calls arrive: connections, the guard, HTTP routes and the WebSocket."""
