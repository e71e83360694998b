"""The built-in engine's reading of a message. Its words and patterns are in `data/grammar/<language>/`."""
