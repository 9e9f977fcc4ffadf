"""Scores for terms, word alignments and translations."""
