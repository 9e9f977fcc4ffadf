"""What is known about each language, and the analysers that cut it into words."""
