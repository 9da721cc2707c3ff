"""Coding agents: their conversations and files come into the vault, and briefs go out to them."""
