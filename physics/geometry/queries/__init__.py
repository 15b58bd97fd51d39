"""Ray casts, shape casts, distances and times of impact."""
