"""vault-kit: search, links and lint for an Obsidian vault."""

__version__ = "0.1.0"
