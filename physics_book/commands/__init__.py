"""The commands of `physics-book`: for each, its arguments and the function that runs it.

Each imports what it needs when it runs, so that a bad argument is refused at once, and `doctor`
starts whatever is broken.
"""
