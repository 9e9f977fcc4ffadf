"""One path from a segment to its translation, for any Engine.

    segment → split → protect → draft → check ─ passes ──────────────────→ restore → check
                                          └──── fails → candidates → rank ─┘

`pipeline` runs it. The steps are `messages`, `protecting`, `drafting`, `verdicts`, `repairs` and
`candidates`, `ranking`, and `restoring`. `translator` is the way in for a program.
"""
