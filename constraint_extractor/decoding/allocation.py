"""For the fairseq plugin, until it uses the Decoder."""

from .costs import Policy

TERM_AWARE = Policy(term_bonus=0.0, bank_penalty=1.0, repeat_penalty=0.0)
