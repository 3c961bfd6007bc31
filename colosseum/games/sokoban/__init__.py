"""Sokoban: push every block onto a power node in as few steps as possible."""
