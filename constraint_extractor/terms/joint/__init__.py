"""The pair model: propose span pairs, count them over the corpus, score them with trees."""
