"""Findings as text, Markdown, JSON and SARIF."""
