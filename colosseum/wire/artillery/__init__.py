"""Artillery over the wire."""
