"""Memory for agents: one model for every layout, with routing, retention, recall and upkeep."""
