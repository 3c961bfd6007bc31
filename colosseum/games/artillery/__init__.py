"""Artillery: hit a target in five shells, learning the physics from the misses."""
