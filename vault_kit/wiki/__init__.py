"""The wiki: raw sources go in once, and linked pages accumulate."""
