"""The words that glossaries use for a term's status and its part of speech, as whole cells."""

import re
from functools import lru_cache
from unicodedata import normalize

from ...errors import InputError
from ...records import Entry

APPROVED, FORBIDDEN, REJECTED = "approved", "forbidden", "rejected"
STATUSES = (APPROVED, FORBIDDEN, REJECTED)

# Ours, and those of TBX, UTX, MultiTerm, memoQ and Phrase, spelt as `key` gives them.
_STATUS_WORDS = {
    APPROVED: """approved preferred accepted confirmed validated verified recommended required
        mandatory standardized standardised standard legal regulated official final ok
        承認 承認済 承認済み 推奨 採用 確定""",
    FORBIDDEN: """forbidden banned prohibited deprecated superseded obsolete notrecommended
        donotuse dontuse nonstandard non blacklisted 禁止 使用禁止 非推奨 不可 使用不可 廃止""",
    REJECTED: "rejected 却下 不採用",
    "": """admitted allowed permitted provisional proposed new draft pending candidate unreviewed
        unprocessed inreview underreview active 暫定 未確認 許容""",
}
_POS_WORDS = {
    "NOUN": "noun n nn commonnoun nounphrase substantive substantiv nom 名詞 普通名詞 名词",
    "PROPN": "propn propernoun propername 固有名詞",
    "VERB": "verb v vt vi vb verbe verbphrase phrasalverb 動詞 动词",
    "ADJ": "adj adjective adjektiv adjectif 形容詞 形容動詞 形容词",
    "ADV": "adv adverb adverbe 副詞 副词",
}
_STATUS_OF = {word: status for status, words in _STATUS_WORDS.items() for word in words.split()}
_POS_OF = {word: tag for tag, words in _POS_WORDS.items() for word in words.split()}
_YES = {"1", "yes", "y", "true", "x", "はい", "○", "◯", "〇", "×", "✓", "✔", "wahr", "vrai"}
_NO = {"", "0", "no", "n", "false", "いいえ", "-", "falsch", "faux"}
_TBX_ENDING = re.compile("(?<=.)(?:term)?(?:admnsts)?$")  # as in deprecatedTerm-admn-sts


def key(cell: str) -> str:
    """A cell without its case, width, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", normalize("NFKC", cell).casefold())


@lru_cache(1 << 10)
def known_status(cell: str) -> str | None:
    """One of `STATUSES`, or "" for a word that decides nothing; None if it is no status."""
    if cell in ("", "-"):
        return ""
    return _STATUS_OF.get(_TBX_ENDING.sub("", key(cell), count=1))


def read_status(cell: str, place: str, line: int) -> str:
    """The status that a cell must hold. `place` says where it stands, as in "in cell C2"."""
    status = known_status(cell)
    if status is None:
        remedy = f"write {', '.join(STATUSES)} or nothing"
        raise InputError(f"'{cell[:40]}' {place} is not a known status; {remedy}", line=line)
    return status


def read_flag(cell: str) -> bool | None:
    """Whether a cell says yes; None if it says neither yes nor no."""
    word = normalize("NFKC", cell).casefold()
    return word in _YES if word in _YES or word in _NO else None


@lru_cache(1 << 10)
def read_pos(cell: str) -> str:
    """The Universal tag for `noun`, `n.` or `名詞`. Any other word stays as it is."""
    return _POS_OF.get(key(cell), " ".join(cell.split()) if key(cell) else "")


def status_of(entry: Entry) -> str:
    """The word for an entry's status."""
    if entry.banned:
        return FORBIDDEN
    if entry.rejected:
        return REJECTED
    return APPROVED if entry.approved else ""


def with_status(entry: Entry, status: str) -> Entry:
    """The entry with this status in place of its own."""
    if status == status_of(entry):
        return entry
    return entry._replace(
        banned=status == FORBIDDEN, rejected=status == REJECTED, approved=status == APPROVED
    )
