"""Constrained beam search on numpy arrays. It knows nothing of fairseq or torch."""
