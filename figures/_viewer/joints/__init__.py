"""A run's joints as line segments, which both renderers draw without knowing the kinds of joint.

`parts` stretches a mesh along each segment, and `diagram` makes the overlay's lines.
"""
