"""Joints: their rows, the exact solve of an articulation, and keeping it closed."""
