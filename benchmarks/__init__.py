"""Measurements beside their baselines, on loopback: `make bench`."""
