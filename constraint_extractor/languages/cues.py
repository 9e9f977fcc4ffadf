"""The words by which a language negates and compares. The lists are model-written.

In a list, `*` stands for any letters, and a phrase has `_` between its words.
"""

from functools import cache
from typing import NamedTuple

import regex

from .language import Language


class _Cues(NamedTuple):
    negations: str  # that hardly ever mean anything else
    negatives: str  # whatever else may carry a negation in a translation
    comparisons: str = ""  # what may stand for a sign such as ≥
    prefixes: str = ""  # that negate a word, as in `unsafe`


_CUES = {
    "en": _Cues(
        "not never cannot *n't *n’t",
        """no non* none nothing nobody neither nor nowhere without *less fail* lack* avoid* prevent*
        prohibit* forbid* refus* refrain* den[yi]* except* only until hardly rarely seldom few
        missing absen* stop* ban exclu* ignor* instead rather unlike yet""",
        "more less least most over under above below older younger greater higher lower up_to than",
        "un in im il ir dis mis",
    ),
    "de": _Cues(
        "nicht nie niemals kein*",
        """nicht* niemand* nirgend* weder ohne *los *lose* *frei *fehl* verbo* verbiet* vermeid*
        verhinder* verweiger* außer außerhalb nur erst kaum falsch* ignor* anstatt statt nein""",
        "mehr weniger mindestens höchstens über unter ab bis älter jünger größer kleiner als",
        "un in im il ir de miss",
    ),
    "fr": _Cues(
        "jamais aucun* ne_*_pas n'*_pas n’*_pas",
        """ne n' n’ pas non* ni sans nul* rien évit* interdi* empêch* refus* sauf seulement
        uniquement hors défaut faute manqu* absen* exclu* except* échec échou* ignor* plutôt omis*
        omet* introuv* asympto* à_moins plus_tard maxim* au_plus""",
        "plus moins supérieur* inférieur* partir delà jusqu* dessus dessous maxim* minim*",
        "in im il ir dé dés mal",
    ),
    "es": _Cues(
        "no nunca jamás ningun* ningún",
        "ni sin nada nadie tampoco evit* prohib* impid* falt* fall* error solo sólo",
        "más menos mayor* menor* superior* inferior* hasta partir",
        "in im i des",
    ),
    "pt": _Cues(
        "não nunca jamais nenhum*",
        "nem sem nada ninguém evit* proib* imped* falt* falh* erro só apenas",
        "mais menos maior* menor* superior* inferior* até partir acima abaixo",
        "in im i des",
    ),
    "it": _Cues(
        "non mai nessun*",
        "no né senza niente nulla evit* viet* imped* manc* fall* errore solo sconosciut*",
        "più meno maggior* minor* superior* inferior* fino almeno oltre",
        "in im il ir dis",
    ),
    "nl": _Cues(
        "niet nooit geen",
        "niet* niemand nergens noch zonder *loos *loze verbo* vermij* voorkom* misluk* alleen",
        "meer minder minstens hoogstens boven onder vanaf tot ouder jonger dan",
        "on in",
    ),
    "sv": _Cues("inte aldrig", "ej icke* ing* utan miss* *lös* sakna* undvik* förbjud*", "", "o"),
    "da": _Cues(
        "ikke aldrig", "ej ikke* ing* intet uden mis* *løs* mangl* undgå* forbud*", "", "u"
    ),
    "nb": _Cues("ikke aldri", "ikke* ing* intet uten mis* *løs* mangl* unngå* forbud*", "", "u"),
    "ru": _Cues(
        "не нет нельзя никогда",
        "не* ни* без* бес* отсутств* запре* избег* ошибк* сбой отключ* отказ* только кроме вне",
        "бол* мен* свыше выше ниже старше младше до от",
    ),
    "uk": _Cues("не немає ніколи", "не* ні* без* відсутн* заборон* уник* помилк* лише тільки"),
    "pl": _Cues("nie nigdy", "nie* ni* mało spoza bez* brak* żad* zabron* zakaz* unik* błąd tylko"),
    "cs": _Cues("není nejsou nelze nikdy", "ne* ni* bez* žád* chyb* zakáz* selh* pouze jen"),
    "fi": _Cues(
        "ei eivät älä",
        """ei* en et emme ette älkää *ttei* ellei ilman epä* *ton *tön *ttom* *ttöm* *matta *mättä
        puutt* virhe* vain""",
    ),
    "hu": _Cues(
        "nem ne soha",
        "nincs* se sem* senki* sincs* nélkül* *tlan* *tlen* "
        "*talan* *telen* *hiúsul* hiány* tilos hib*",
    ),
    "tr": _Cues(
        "değil* yok* asla",
        "*m[ae][dyzmsn]* *m[ae] *m[ıiuü]yor* *s[ıiuü]z* hiç* yasak* hata*",
    ),
    "ar": _Cues(
        "لا لم لن ليس*",
        "*لا *لم *لن *ليس* *ما *غير *دون *عدم *عذر* *عذّر* *فشل* *ممنوع* *مجهول* *مفقود* *خطأ",
    ),
    "he": _Cues("לא אין", "*לא *אין* *אינ* אל אי *בלי *בלתי *אסור* *כשל* *חסר* *שגוי* *שגיאה"),
    "vi": _Cues("không chưa đừng", "chẳng chớ phi vô bất thiếu lỗi cấm tránh sai mất chỉ"),
    "id": _Cues("tidak bukan jangan* belum", "tak tanpa non* tiada gagal *larang* hindar* hanya"),
    "ja": _Cues(
        "ません ないで なかった できない しない いない はない",
        """ない なく なか なけ なし なさ なき ず ぬ せん まい ねえ ねぇ ねー らん れん
        不 非 未 無 否 禁 避 失 防 除 欠 拒 止 違 異 誤 難 にく 以外 以内 以下 のみ だけ オフ""",
        "以上 以下 未満 超 以内 より 最 まで 少なく",
    ),
    "zh": _Cues(
        "不能 不要 不得 没有 沒有 无法 無法 请勿 請勿 切勿 并非 並非 尚未 从未 從未",
        "不 没 沒 无 無 未 非 勿 别 別 莫 否 禁 避 免 缺 失 "
        "难 難 仅 僅 只 才 除 外 防 拒 尚 忽 错 錯 停 少",
        "以上 以下 超 大于 大於 小于 小於 高于 高於 低于 低於 至少 至多 最 不足 不到",
    ),
    "ko": _Cues(
        "않* 없* 못* 마십시오 마세요",
        """*않* *없* *못* *안* *아니* *아닌* *아닙* *아님* *말* *마* *불* *비* *미* *무* *금지*
        *실패* *제외* *만 *해제*""",
        "*이상* *이하* *미만* *초과* *보다* *최* *까지*",
    ),
}
_LONG_WORD = regex.compile(r"\p{L}{6,}")
_LEAST_FREQUENCY = 2.5  # on the Zipf scale
# These only look like negations: `not only`, `whether or not`, and the Japanese for `must`.
_NOT_NEGATIONS = regex.compile(
    r"(?i)not (?:only|just|to mention|least|limited|(?:more|less|later|earlier|fewer) than|exceed)"
    r"|(?:or|if|why|but) not\b|nicht nur|oder nicht|pas seulement|не только|не (?:более|менее)"
    r"|(?:なければ|なくては|ねば|ないと)(?:なり|なら|いけ)(?:ません|ない|なかった)|かもしれ|すみません|申し訳|しか"
    r"|ませんか|ではないか|ざるを得|少なく"
)


def negation_in(text: str, language: Language) -> regex.Match[str] | None:
    """The first word that surely negates; None too if the language's are not known."""
    pattern = _pattern(language, "negations")
    found = pattern.search(text) if pattern else None
    return None if found is None or _NOT_NEGATIONS.search(text) else found


def may_be_negative(text: str, language: Language) -> bool:
    """False only if nothing in the text could carry a negation."""
    patterns = _pattern(language, "negations"), _pattern(language, "negatives")
    if any(pattern is None or pattern.search(text) for pattern in patterns):
        return True
    # A negated word is rarer than the word itself: `invalid` is, and `information` is not.
    prefixes = _CUES[language.code].prefixes.split()
    return any(
        language.frequency(word[len(prefix) :]) > max(language.frequency(word), _LEAST_FREQUENCY)
        for word in _LONG_WORD.findall(text.lower())
        for prefix in prefixes
        if word.startswith(prefix)
    )


def may_compare(text: str, language: Language) -> bool:
    """False only if no word of the text could stand for a sign such as ≥."""
    pattern = _pattern(language, "comparisons")
    return pattern is None or pattern.search(text) is not None


@cache
def _pattern(language: Language, kind: str) -> regex.Pattern[str] | None:
    words = getattr(_CUES.get(language.code), kind, "").split()
    if not words:
        return None
    listed = "|".join(word.replace("*", r"[\p{L}\p{M}]*").replace("_", " ") for word in words)
    if not language.has_spaces:
        return regex.compile(listed)
    return regex.compile(
        rf"(?i)(?<![\p{{L}}\p{{M}}])(?:{listed})(?:(?<=['’])|(?![\p{{L}}\p{{M}}]))"
    )
