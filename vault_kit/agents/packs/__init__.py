"""What is put to a reviewer."""
