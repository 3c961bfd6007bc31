"""All policy. Every door (REST, MCP, pages, evaluations, commands) calls these."""
