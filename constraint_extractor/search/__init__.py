"""Beam search with terms and bans, on numpy arrays. It knows nothing of torch.

`backend` is what a model must provide. `beam` runs the `step`s, which ask what is `allowed`, what
it `costs`, and which `selection` is kept. The `automaton` follows the `patterns` of the terms.
"""
