"""Keeping memory in order: the weekly dream, the audit, and reminders of what is due."""
