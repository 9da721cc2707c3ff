"""Links resolved as Obsidian resolves them, and the graph that they form."""
