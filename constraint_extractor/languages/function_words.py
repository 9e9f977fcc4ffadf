"""Closed word classes, for tokens that come without tags. The lists are model-written."""

from functools import cache

# The classes of the missing-word analysis.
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
_OTHER_FUNCTION_WORDS = {
    "en": """and or but if so than then not be am is are was were been being have has had do does
        did will would can could may might shall should also 's""",
    "ja": "する こと もの この その これ それ なる なり なっ る っ つ つの",
}
# By Universal part of speech. A word that is also a common noun or verb is left out.
_TAGGED = {
    "de": {
        "DET": """der die das den dem des ein eine einen einem einer eines kein keine keinen keinem
            keiner keines dieser diese dieses diesen diesem jeder jede jedes jeden jedem alle allen
            aller alles ihre ihren ihrem ihrer ihres seine seinen seinem seiner seines unser unsere
            unseren unserem unserer mein meine meinen meinem meiner welche welcher welches welchen
            welchem dies einige einigen einiger solche solchen dessen deren denen""",
        "ADP": """ab am an ans auf aus außer außerhalb bei beim bis durch für gegen gemäß hinter im
            in innerhalb ins mit mithilfe mittels nach neben ohne pro seit statt über um unter vom
            von vor während wegen zu zum zur zwischen""",
        "CCONJ": "und oder aber sondern sowie bzw sowohl entweder weder denn",
        "SCONJ": """dass ob wenn weil als wie falls damit da indem sobald obwohl nachdem bevor
            sodass""",
        "PRON": "ich du er sie es wir ihr ihn ihm ihnen uns mich mir dich dir sich man was wer",
        "AUX": """ist sind war waren sei sein bin gewesen wird werden wurde wurden worden würde
            würden hat haben hatte hatten kann können könnte könnten muss müssen soll sollen sollte
            sollten darf dürfen möchte möchten will wollen""",
        "PART": "nicht auch nur noch schon so sehr dann hier dort wo jedoch",
    },
    "fr": {
        "DET": """le la les l' un une ce cet cette ces mon ma mes son sa ses notre nos votre vos
            leur leurs chaque tout toute tous toutes aucun aucune quel quelle quels quelles""",
        "ADP": """de d' du des à au aux en dans par pour sur sous avec sans entre vers chez depuis
            pendant avant après selon contre lors jusqu' parmi via""",
        "CCONJ": "et ou mais ni donc car puis",
        "SCONJ": "que qu' si quand comme lorsque lorsqu' puisque puisqu' quoique quoiqu' afin",
        "PRON": """je j' tu il elle on nous vous ils elles me m' te t' se s' lui y qui dont où c'
            cela ceci celui celle ceux celles lequel laquelle lesquels lesquelles""",
        "AUX": """est sont était étaient être été sera seront soit a ont avait avoir avez avons êtes
            suis peut peuvent pouvez doit doivent devez""",
        "PART": "ne n' pas aussi très alors ici également",
    },
    "es": {
        "DET": """el la los las un una unos unas este esta estos estas ese esa esos esas su sus mi
            mis tu tus cada todo toda todos todas cualquier""",
        "ADP": """de del a al en con por para sin sobre entre desde hasta hacia según durante
            mediante""",
        "CCONJ": "y e o u pero ni sino",
        "SCONJ": "que si como cuando porque aunque mientras donde",
        "PRON": "yo tú él ella usted ustedes ellos ellas se lo le les me te nos esto eso cual qué",
        "AUX": "es son era fue ser sido está están estar ha han haber hay puede pueden debe deben",
        "PART": "no también muy ya",
    },
    "it": {
        "DET": """il lo la i gli le l' un uno una un' questo questa questi queste quest' quell' ogni
            suo sua tutti tutt' nessun' ciascun' alcun'""",
        "ADP": """di d' a da in con su per tra fra del dello della dei degli delle dell' al allo
            alla ai agli alle all' dal dalla dai dalle dall' nel nello nella nei negli nelle nell'
            sul sulla sui sulle sull' coll' senza senz'""",
        "CCONJ": "e ed o ma oppure né",
        "SCONJ": "che se come quando perché dove dov' com'",
        "PRON": "io tu lui lei noi voi loro si ci c' ne mi ti vi cui cos'",
        "AUX": "è sono era essere ha hanno avere può possono deve devono viene vengono",
        "PART": "non anche anch' molto già",
    },
    "ca": {
        "DET": """el la els les l' un una uns unes aquest aquesta aquests aquestes seu seva seus
            seves cada tot tota tots totes qualsevol""",
        "ADP": "de d' del dels a al als en amb per pel pels sense sobre entre des fins durant",
        "CCONJ": "i o però ni sinó",
        "SCONJ": "que si com quan perquè mentre on",
        "PRON": "jo tu ell ella ells elles es se s' em m' et t' n' li hi ho us ens això què",
        "AUX": "és són era ser estat està estan ha han heu haver pot poden podeu cal",
        "PART": "no també molt ja",
    },
    "pt": {
        "DET": "o a os as um uma uns umas este esta estes estas esse essa seu sua seus suas cada",
        "ADP": """de do da dos das em no na nos nas por pelo pela pelos pelas para com sem sobre
            entre até ao aos à às num numa""",
        "CCONJ": "e ou mas nem",
        "SCONJ": "que se como quando porque onde",
        "PRON": "eu tu ele ela nós você vocês eles elas me te lhe isso isto",
        "AUX": "é são era foi ser está estão estar tem têm ter há pode podem deve devem",
        "PART": "não também muito já",
    },
    "nl": {
        "DET": "de het een deze dit die dat elke elk alle geen uw mijn hun onze",
        "ADP": "van in op te aan met voor door bij naar uit over om tot onder tussen zonder na per",
        "CCONJ": "en of maar want",
        "SCONJ": "als omdat wanneer zodat terwijl dan",
        "PRON": "ik je jij u hij zij ze we wij zich er wat wie",
        "AUX": "is zijn was waren wordt worden werd heeft hebben kan kunt kunnen moet moeten zal",
        "PART": "niet ook nog al zo hier",
    },
    "ru": {
        "DET": """этот эта это эти этого этой этому этом этим этих эту тот та те того той том тех
            весь вся всё все всех всего всем каждый каждая каждое каждого каждой ваш ваша ваше ваши
            вашего вашей свой своя свои своего своей""",
        "ADP": """в во на с со по к ко у о об от до из за для при без над под перед после через
            между""",
        "CCONJ": "и а но или либо ни",
        "SCONJ": "что чтобы если когда как чем где",
        "PRON": """я ты он она оно мы вы они его её ее их ему ей им ими вам вас нам нас него неё нее
            них нём нем ней ним себя который которая которое которые которого которой котором
            которых которую которым которому""",
        "AUX": """быть был была было были будет будут есть является являются может могут можно
            можете должен должна должно должны следует необходимо""",
        "PART": "не же ли бы только также уже ещё еще так здесь там затем то",
    },
    "zh": {
        "PART": """的 了 着 过 在 是 和 或 与 把 被 将 从 对 为 以 于 也 都 不 这 那 此 该 个 中
            過 與 將 從 對 為 於 這 該 個"""
    },
    "ko": {"ADP": "이 가 을 를 은 는 의 에 에서 에게 으로 로 와 과 도 만 및 또는 수 것 그"},
}
_ENGLISH_CONJUNCTIONS = "and or but if unless because while where when that which who whether"
LISTED_LANGUAGES = tuple(_TAGGED)


@cache
def word_classes(code: str) -> dict[str, str]:
    """The class of each listed lower-case word; empty for a language with no lists."""
    if code in _CLASSES:
        return {word: name for name, words in _CLASSES[code].items() for word in words.split()}
    names = {"PRON": "pronoun", "DET": "determiner", "ADP": "preposition"}
    return {word: names[tag] for word, tag in function_word_tags(code).items() if tag in names}


@cache
def function_word_tags(code: str) -> dict[str, str]:
    """The Universal part of speech of each lower-case word, for a language with no tagger."""
    return {word: tag for tag, words in _TAGGED.get(code, {}).items() for word in words.split()}


@cache
def conjunctions(code: str) -> frozenset[str]:
    """The listed words with which a clause may begin."""
    if code == "en":
        return frozenset(_ENGLISH_CONJUNCTIONS.split())
    return frozenset(word for word, tag in function_word_tags(code).items() if "CONJ" in tag)


@cache
def coordinators(code: str) -> frozenset[str]:
    """The listed words for "and" and "or", and their like."""
    tags = {"and": "CCONJ", "or": "CCONJ"} if code == "en" else function_word_tags(code)
    return frozenset(word for word, tag in tags.items() if tag == "CCONJ")


@cache
def listed_function_words(code: str) -> frozenset[str]:
    """All the listed words of a language, in lower case."""
    others = _OTHER_FUNCTION_WORDS.get(code, "").split()
    return frozenset([*word_classes(code), *function_word_tags(code), *others])
