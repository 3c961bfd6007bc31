"""Events' pages."""
