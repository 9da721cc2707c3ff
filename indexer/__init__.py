"""Files in, facts out: scanning, decoding, parsing, the catalog and the search index."""
