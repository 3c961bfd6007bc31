"""The one ranking: writing standings, and reading boards."""
