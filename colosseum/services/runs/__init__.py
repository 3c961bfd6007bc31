"""What play is made of: puzzles, packs and stored runs, and how much room they may take."""
