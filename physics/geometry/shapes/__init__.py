"""The shapes, and the flat forms in which compiled code sees them."""
