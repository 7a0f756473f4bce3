"""The model file: what a model holds, written as arrays and JSON, and checked when read."""
