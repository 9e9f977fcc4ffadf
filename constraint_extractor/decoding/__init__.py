"""From a segment and its terms to translations, for any Backend. It knows nothing of torch.

`decoder` is the way in, and `backend` is what a model must provide. In between:

- Markup: `masking` takes it out, `passage` translates by sentences, and `markup` puts it back
  where `projection` says.
- Terms: `reviser` drafts each line, and searches again as `revision` plans; `choice` picks.
- The search: `beam` runs the `step`s, which ask what is `allowed`, what it `costs`, and which
  `selection` is kept. The `automaton` follows the `patterns` of the terms.
"""
