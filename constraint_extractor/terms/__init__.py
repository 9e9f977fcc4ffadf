"""Term models: the paper's HMMs, the pair model, and what is made with them."""
