"""Full-text search: words to terms, the Tantivy indexes, the query language, ranking and embeddings."""
