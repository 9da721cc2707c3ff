"""The `rules` reviewer for sources: it picks sentences and finds names, and writes no word of its own."""
