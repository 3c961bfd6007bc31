"""Playing any game: puzzles, attempts, actions and replays."""
