"""Hugging Face models as a Backend."""
