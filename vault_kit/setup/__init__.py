"""Connecting vault-kit: a vault's layout, Obsidian and agents."""
