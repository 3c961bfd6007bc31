"""Artillery for training."""
