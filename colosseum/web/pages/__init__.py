"""The site: server-rendered pages and their HTMX fragments."""
