"""`physics-book vectors`: inputs and right answers, for a port of the engine to be tested against.

docs/vectors.md fixes the format. `maths`, `mechanics`, `collisions` and `bounds` list the suites,
`_generators` makes their inputs, and `document` writes them out.
"""
