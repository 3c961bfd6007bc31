"""Sokoban for training."""
