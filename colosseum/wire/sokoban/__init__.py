"""Sokoban over the wire."""
