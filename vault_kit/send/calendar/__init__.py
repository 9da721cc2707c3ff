"""Google Calendar, through the `gws` program."""
