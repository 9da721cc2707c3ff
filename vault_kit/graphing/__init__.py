"""A vault's graph, or a part of it: chosen here, and drawn by `page`."""
