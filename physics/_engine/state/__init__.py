"""The data of a world: its tables, and the changes that are made to them between steps."""
