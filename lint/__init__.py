"""Rules that turn notes and their graph into findings, and the reports of those findings."""
