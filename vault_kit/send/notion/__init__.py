"""Publishing trusted wiki pages to Notion."""
