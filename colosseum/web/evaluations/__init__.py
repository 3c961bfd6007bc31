"""What the pages of evaluations are drawn from, and who may open them."""
