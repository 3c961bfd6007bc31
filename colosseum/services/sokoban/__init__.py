"""Services that only Sokoban has."""
