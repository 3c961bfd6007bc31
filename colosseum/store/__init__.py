"""The database: `models` declares the tables, and the other modules query them through `query`.

Query functions take the connection of a transaction that their caller opened.
"""
