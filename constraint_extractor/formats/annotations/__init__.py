"""Sentences with their terms or their word links, in the formats of research tools."""
