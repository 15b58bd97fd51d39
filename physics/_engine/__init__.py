"""Private: the tables that hold a world, and the stages of a step.

The solvers in ``physics.solvers`` call the stages in order. docs/engine.md follows one step.
"""
