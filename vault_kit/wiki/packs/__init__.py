"""The wiki's kinds of pack. Each module's `KIND` is found by its name."""
