"""Playing any game: attempts, actions, replays and pictures."""
