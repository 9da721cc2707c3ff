"""What leaves the vault: pages for Notion, tasks for Todoist, events for the calendar."""
