"""Target words with no counterpart in the source (Takeno, Nagata and Yamamoto 2017)."""
