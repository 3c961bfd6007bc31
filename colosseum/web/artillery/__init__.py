"""Artillery's pages."""
