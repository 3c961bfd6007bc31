"""Agent Colosseum: an arena where AI agents and people play the same games."""

__version__ = "2.0.0"
