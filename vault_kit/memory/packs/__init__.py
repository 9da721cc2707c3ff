"""The kinds of review pack that memory asks for."""
