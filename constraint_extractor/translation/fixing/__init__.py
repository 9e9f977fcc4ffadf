"""Putting terms into a translation that exists already, and changing nothing else."""
