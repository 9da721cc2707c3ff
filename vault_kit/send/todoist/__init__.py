"""Sending tasks to Todoist."""
