"""Conversations, copied into the vault a day to a file, so that they outlive the agent's own logs."""
