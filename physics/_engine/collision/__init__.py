"""Collision detection, from the broad phase (``pairs``) to the narrow phase (``contacts``)."""
