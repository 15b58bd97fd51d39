"""Diagrams that the reader can orbit, and the handles that the reader drags in them."""
