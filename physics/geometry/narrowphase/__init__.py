"""The narrow phase: from two shapes at poses to their contact manifold. Start at ``dispatch``."""
