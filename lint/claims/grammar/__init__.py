"""Short statements, parsed: `tokens`, then `clauses`, then `phrases`, then an assertion for each value."""
