"""`physics-book grade`. It guards against students' accidents, and is no sandbox.

files        reads the folder, and unpacks the zips
submissions  finds the notebooks among the files
names        reads a student's name from a file's
students     decides who handed in what
running      runs one notebook, and starts it again without any cell that stops it
supervisor   a process that kills every process that a notebook leaves running
worker       the process in which the cells run
marks        turns the outcomes into a table
"""
