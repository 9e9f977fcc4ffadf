"""Memories and jobs: files that hold segments and their translations."""
