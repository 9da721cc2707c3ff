"""Layouts are data: `vault-kit.toml` over a preset gives the folders, zones and settings of a vault."""
