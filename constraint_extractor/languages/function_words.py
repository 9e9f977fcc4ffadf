"""Closed word classes of English and Japanese, for tokens that come without tags."""

from ..formats.languages import primary

_CLASSES = {
    "en": {
        "pronoun": """i me my mine myself you your yours yourself yourselves he him his himself she
            her hers herself it its itself we us our ours ourselves they them their theirs
            themselves there one who whom whose what which""",
        "determiner": """a an the this that these those some any all no every each both either
            another""",
        "preposition": """about above across after against along among around as at before behind
            between by down during for from in into like near of off on onto out over since through
            to toward under until up upon with within without""",
    },
    "ja": {
        "particle": """が を に へ と から より で の は も か ね よ わ な ぞ さ や
            ば て し ん まで だけ しか
            など ほど こそ でも ながら けど けれど ので のに たり って""",
        "auxiliary": """だ です でし でしょ だっ だろ ます まし ませ ましょ
            た たら ない なかっ なく なけれ ぬ ず う よう
            れ れる られ られる せ せる させ させる たい たく
            らしい べき まい い いる あ ある あり""",
    },
}
_OTHER_STOP_WORDS = {
    "en": """and or but if so than then not be am is are was were been being have has had do does
        did will would can could may might shall should also 's""",
    "ja": "する こと もの この その これ それ なる なり なっ る っ",
}


def word_classes(language: str) -> dict[str, str]:
    """The class of each listed lower-case word; empty for a language with no lists."""
    lists = _CLASSES.get(primary(language), {})
    return {word: name for name, words in lists.items() for word in words.split()}


def stop_words(language: str) -> set[str]:
    return {*word_classes(language), *_OTHER_STOP_WORDS.get(primary(language), "").split()}
