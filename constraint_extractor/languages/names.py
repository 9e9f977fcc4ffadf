"""What people write for a language when they do not write its tag."""

# Each line is a tag, then its names in English, in the language itself, and in Japanese.
_TABLE = """
    ar arabic العربية アラビア語
    bg bulgarian български
    ca catalan català
    cs czech čeština チェコ語
    da danish dansk デンマーク語
    de german deutsch ドイツ語 独語
    el greek ελληνικά ギリシャ語
    en english englisch anglais 英語 英文 英訳 英语 영어
    es spanish español スペイン語
    et estonian eesti
    fa persian فارسی
    fi finnish suomi フィンランド語
    fr french français französisch フランス語 仏語
    he hebrew עברית
    hi hindi हिन्दी ヒンディー語
    hr croatian hrvatski
    hu hungarian magyar ハンガリー語
    id indonesian インドネシア語
    it italian italiano イタリア語
    ja japanese jp japanisch japonais 日本語 和文 和訳 日语
    ko korean 한국어 韓国語
    lt lithuanian lietuvių
    lv latvian latviešu
    ms malay マレー語
    nb norwegian norsk ノルウェー語
    nl dutch nederlands オランダ語
    pl polish polski ポーランド語
    pt portuguese português ポルトガル語
    ro romanian română
    ru russian русский ロシア語
    sk slovak slovenčina
    sl slovenian slovenščina
    sr serbian српски
    sv swedish svenska スウェーデン語
    th thai ไทย タイ語
    tr turkish türkçe トルコ語
    uk ukrainian українська ウクライナ語
    vi vietnamese ベトナム語
    zh chinese 中文 中国語
    zh-Hans 简体中文 簡体字
    zh-Hant 繁體中文 繁体字
"""
TAGS_BY_NAME = {
    name: tag for tag, *names in map(str.split, _TABLE.strip().splitlines()) for name in names
}
# What may follow a name in brackets and tells its script, as in "Chinese (Traditional)".
SCRIPTS_BY_NAME = {
    **dict.fromkeys(["simplified", "china", "prc"], "Hans"),
    **dict.fromkeys(["traditional", "taiwan", "hong kong"], "Hant"),
    "latin": "Latn",
    "cyrillic": "Cyrl",
}
