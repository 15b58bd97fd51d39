"""Reading the tables for recordings, queries and events. Nothing here moves a body."""
