"""`physics-book grade`. It guards against students' accidents, and is no sandbox.

submissions  finds the students and their notebooks
running      runs one notebook, and starts it again without any cell that stops it
supervisor   a process that kills every process that a notebook leaves running
worker       the process in which the cells run
marks        turns the outcomes into a table
"""
