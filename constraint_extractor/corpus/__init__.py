"""Analysers, and the analysed corpus as shards of integer arrays."""
