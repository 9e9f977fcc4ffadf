"""Find term pairs in a parallel corpus and make machine translation use them."""

__version__ = "0.1.0"
