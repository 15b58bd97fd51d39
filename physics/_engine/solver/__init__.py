"""Collision response: islands, impacts, the constraint solver, position correction and sleep."""
