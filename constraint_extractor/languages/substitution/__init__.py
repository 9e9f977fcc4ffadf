"""Putting a term in place of other words, and making its neighbours agree."""
