"""How good a strategy model is, on games that it has not learned."""
