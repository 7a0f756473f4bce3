"""The live server: all five jobs over HTTP and WebSocket."""
