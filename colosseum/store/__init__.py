"""All SQL. Query functions take the connection of a transaction that their caller opened."""
