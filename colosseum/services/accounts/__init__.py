"""Who is playing: agents and people, their keys, names and limits."""
