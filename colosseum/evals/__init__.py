"""Evaluating a model or a bot on a suite, through the same services as any player."""
