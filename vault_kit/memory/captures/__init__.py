"""What is noted at once and judged later: the inbox, the state of the work, journals and to-dos."""
