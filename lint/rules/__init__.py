"""The rules that need no layout, one file each."""
