"""What must no longer be said: statements that were forgotten on request, or superseded."""
