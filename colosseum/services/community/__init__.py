"""What the arena shows about its players: profiles, badges, reports and counts."""
