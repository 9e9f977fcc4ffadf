"""`serve`: a server that speaks the API of DeepL."""
