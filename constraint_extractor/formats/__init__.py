"""Files: a folder for each job, a module for each format, and `registry.py` to list them."""
