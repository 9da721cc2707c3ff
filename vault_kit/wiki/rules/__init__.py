"""The wiki's lint rules."""
