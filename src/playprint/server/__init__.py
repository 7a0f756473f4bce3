"""The live server: all four jobs over HTTP and WebSocket."""
