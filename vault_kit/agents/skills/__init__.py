"""The skills that agents have installed, and an index that says which to use when."""
