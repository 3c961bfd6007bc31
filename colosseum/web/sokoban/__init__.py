"""Sokoban's pages."""
