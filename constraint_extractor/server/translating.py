"""The routes for translation and for languages."""

import html
import re
from collections.abc import Sequence
from concurrent.futures import Executor
from functools import lru_cache, partial

from starlette.requests import Request as HttpRequest
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ..corpus.analysed import Analysed
from ..engines.prompts import english_name
from ..formats.glossaries.capitals import as_in_running_text
from ..formats.glossaries.concepts import Listed as Row
from ..formats.glossaries.concepts import Listing
from ..languages.analysers import checking_analyser
from ..languages.language import Language
from ..markup.recognising import Kind, Protected
from ..markup.segments import Segment
from ..matching.constraining import Constrainer
from ..records import Entry, Glossary
from ..translation.pipeline import Pipeline
from ..translation.requests import Request, with_glossary
from ..translation.results import Outcome
from .batching import Batcher
from .parameters import Parameters
from .refusal import Refusal
from .store import Entries, Store, pair_of

MOST_TEXTS = 50  # in a request, as at DeepL
_READY_GLOSSARIES = 16  # that are kept prepared
_NO_LIMIT = 10**12  # characters
_TAG_NAME = re.compile(r"[\w:.-]{1,60}")
_ESCAPED_QUOTE = re.compile(r"<[^<>]*>|&(?:quot|apos|#0?3[49]|#x2[27]);")
# DeepL's clients ask for these targets by their regions or scripts.
_VARIANTS = {"en": ("en-US", "en-GB"), "pt": ("pt-BR", "pt-PT"), "zh": ("zh-Hans", "zh-Hant")}
Chosen = tuple[tuple[str, str], ...]  # each glossary's id and version


class TranslationRoutes:
    """`default` holds a request to its glossary, unless the request chooses one."""

    def __init__(
        self, pipeline: Pipeline, store: Store, default: Constrainer | None, thread: Executor
    ) -> None:
        self._languages, self._store, self._default = pipeline.languages, store, default
        self._batcher, self._characters = Batcher(pipeline.translate, thread), 0
        self._pair = pair_of(*(language.tag for language in self._languages))
        self._analyser = checking_analyser(self._languages[0].tag)
        self._constrainer = lru_cache(_READY_GLOSSARIES)(self._prepared)
        either = ["GET", "POST"]
        self.routes = [
            Route("/v2/translate", self._translate, methods=["POST"]),
            Route("/v2/languages", self._languages_v2, methods=either),
            Route("/v3/languages", self._languages_v3),
            Route("/v2/glossary-language-pairs", self._glossary_pairs),
            Route("/v2/usage", self._usage, methods=either),
        ]

    async def _translate(self, request: HttpRequest) -> Response:
        given = await Parameters.of(request)
        texts, source = given.texts("text"), self._languages[0]
        if not 0 < len(texts) <= MOST_TEXTS:
            raise Refusal(413 if texts else 400, f"give from 1 to {MOST_TEXTS} texts")
        asked = given.text("source_lang", source.tag), given.text("target_lang")
        if not all(Language.of(tag).same_as(own) for tag, own in zip(asked, self._languages)):
            raise Refusal(400, "this server translates only {} into {}".format(*self._codes))
        ignored = None
        if given.text("tag_handling", ""):
            ignored = _TAG_NAME.findall(",".join(given.texts("ignore_tags")))
        prepare = partial(self._requests, texts, ignored, self._chosen(given))
        found = await self._batcher.translate(prepare, sum(map(len, texts)))

        translations = []
        for number, (text, each) in enumerate(zip(texts, found), 1):
            if each.outcome.badness > Outcome.DOUBTFUL.badness:
                raise Refusal(422, f"text {number} could not be translated: {each.cause}")
            translations.append(
                {
                    "text": each.texts[0],
                    "detected_source_language": source.code.upper(),
                    "billed_characters": len(text),
                    **({"warning": each.problem} if each.problem else {}),
                }
            )
        self._characters += sum(map(len, texts))
        return JSONResponse({"translations": translations})

    def _chosen(self, given: Parameters) -> Chosen:
        ids = [*given.texts("glossary_id"), *given.texts("glossary_ids")]
        ids += given.part("customizations").texts("glossary_ids")
        chosen = [self._store.find(each) for each in dict.fromkeys(ids) if each]
        if any(self._pair not in listed.counts for listed in chosen):
            raise Refusal(400, "the glossary has no dictionary for these languages")
        return tuple((listed.glossary_id, listed.version) for listed in chosen)

    def _prepared(self, chosen: Chosen) -> Constrainer:
        """Where two glossaries have a term, the first counts."""
        entries: Entries = {}
        for glossary_id, _ in chosen:
            entries = self._store.load(glossary_id).dictionaries.get(self._pair, {}) | entries
        src, tgt = (language.tag for language in self._languages)
        rows = [Row(number, Entry(*pair)) for number, pair in enumerate(entries.items(), 1)]
        retyped = as_in_running_text(Listing((src, tgt), rows)).rows
        return Constrainer(Glossary(src, tgt, [row.entry for row in retyped]))

    def _requests(
        self, texts: Sequence[str], ignored: list[str] | None, chosen: Chosen
    ) -> list[Request]:
        segments = [
            Segment.of(text) if ignored is None else _with_tags(text, ignored) for text in texts
        ]
        requests = list(map(Request.of, segments))
        constrainer = self._constrainer(chosen) if chosen else self._default
        if constrainer is None:
            return requests
        lines = [_without_kept_parts(request.segment) for request in requests]
        spotted = constrainer.sentences(Analysed.of(self._analyser, lines))
        return list(map(with_glossary, requests, spotted))

    @property
    def _codes(self) -> list[str]:
        return [language.code.upper() for language in self._languages]

    async def _languages_v2(self, request: HttpRequest) -> Response:
        is_target = (await Parameters.of(request)).text("type", "source") == "target"
        language = self._languages[is_target]
        tags = [language.code, *(_VARIANTS.get(language.code, ()) if is_target else ())]
        listed = (tag for tag in tags if Language.of(tag).same_as(language))
        return JSONResponse(
            [
                {"language": tag.upper(), "name": english_name(tag), "supports_formality": False}
                for tag in listed
            ]
        )

    async def _languages_v3(self, request: HttpRequest) -> Response:
        return JSONResponse(
            [
                {
                    "lang": language.code,
                    "name": english_name(language.code),
                    "usable_as_source": not is_target,
                    "usable_as_target": bool(is_target),
                    "status": "stable",
                    "features": {
                        name: {"status": "stable"} for name in ("glossary", "tag_handling")
                    },
                }
                for is_target, language in enumerate(self._languages)
            ]
        )

    async def _glossary_pairs(self, request: HttpRequest) -> Response:
        src, tgt = self._pair.split()
        return JSONResponse({"supported_languages": [{"source_lang": src, "target_lang": tgt}]})

    async def _usage(self, request: HttpRequest) -> Response:
        return JSONResponse({"character_count": self._characters, "character_limit": _NO_LIMIT})


def _with_tags(text: str, ignored: list[str]) -> Segment:
    """XML or HTML. An escaped apostrophe is a part of its word. An ignored element is kept."""
    text = _ESCAPED_QUOTE.sub(lambda m: m[0] if m[0][0] == "<" else html.unescape(m[0]), text)
    segment = Segment.of(text)
    kept: list[Protected] = []
    for index, part in enumerate(segment.protected):
        name = _TAG_NAME.search(segment.text_of(part))
        is_outermost = not kept or kept[-1].end <= part.start
        if (part.partner or 0) > index and name and name[0] in ignored and is_outermost:
            kept.append(Protected(part.start, segment.protected[part.partner or 0].end, Kind.CODE))
    return segment.with_parts(kept)


def _without_kept_parts(segment: Segment) -> str:
    """No term is looked for in what is not to be translated."""
    text = segment.text.replace("\0", " ")
    for start, end, kind, _ in segment.protected:
        if kind is Kind.CODE and text[start] == "<":
            text = text[:start] + " " * (end - start) + text[end:]
    return text
