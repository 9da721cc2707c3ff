"""The record and its store: what a memory is, where it lies, how long it lasts, and how one is added."""
