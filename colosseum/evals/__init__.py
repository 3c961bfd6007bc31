"""Playing an evaluation from the command line, through the same services as any player."""
