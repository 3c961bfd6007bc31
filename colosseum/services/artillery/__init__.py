"""Services that only artillery has."""
