"""HTTP: each blueprint parses a request, calls a service and formats the answer."""
