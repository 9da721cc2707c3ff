"""Review: `sync`, `learn` and `retro` find candidates, a reviewer rules on them, and rulings are applied."""
