"""The operations that agents call, with their arguments and replies, whatever the transport."""
