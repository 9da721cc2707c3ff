"""What the words of a statement tell: its keywords, where it belongs, and which memory it bears on."""
