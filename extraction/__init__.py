"""The engine: a file in, an Invoice out."""
