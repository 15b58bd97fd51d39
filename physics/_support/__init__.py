"""Private: helpers that have nothing to do with physics."""
