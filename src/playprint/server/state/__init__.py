"""What a worker holds: the served models, their players' profiles, and the live objects."""
