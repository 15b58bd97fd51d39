"""Making a recording: from a world, or from the poses of another engine."""
