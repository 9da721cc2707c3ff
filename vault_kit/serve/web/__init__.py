"""`vk serve`: a read-only site and JSON API."""
