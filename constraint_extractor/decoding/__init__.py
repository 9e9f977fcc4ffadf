"""From a segment and its terms to translations, for any Backend. It knows nothing of torch."""
