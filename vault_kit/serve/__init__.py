"""Servers over a vault."""
