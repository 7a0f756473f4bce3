"""How good a decision model is, on decisions that it has not learned."""
