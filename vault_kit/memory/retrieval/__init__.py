"""What agents are given: the brief, recall, and the memories that match a prompt."""
