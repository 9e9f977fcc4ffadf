"""Pairing the sentences of a document with those of its translation.

A *bead* is a few sentences and their translation (Gale and Church 1993). `pairing` finds the beads,
and learns its model from them as it goes. This folder uses numpy alone, since loading numba takes
longer than aligning a short document does.
"""
