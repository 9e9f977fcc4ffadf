"""The routes for glossaries: v2 has one pair of languages in each, and v3 any number."""

from dataclasses import replace
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from .parameters import MOST_GLOSSARY_BYTES, Parameters
from .refusal import Refusal
from .store import Entries, Listed, Store, Uploaded, pair_of, parse_entries

_LONGEST_NAME = 1024


class GlossaryRoutes:
    """No handler waits between reading a glossary and writing it, so two cannot cross."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.routes = [
            Route("/v{version:int}/glossaries", self._create, methods=["POST"]),
            Route("/v{version:int}/glossaries", self._list),
            Route("/v{version:int}/glossaries/{id}", self._get),
            Route("/v{version:int}/glossaries/{id}", self._delete, methods=["DELETE"]),
            Route("/v{version:int}/glossaries/{id}/entries", self._entries),
            Route("/v3/glossaries/{id}", self._update, methods=["PATCH"]),
            Route("/v3/glossaries/{id}/dictionaries", self._put_dictionary, methods=["PUT"]),
            Route("/v3/glossaries/{id}/dictionaries", self._delete_dictionary, methods=["DELETE"]),
        ]

    async def _create(self, request: Request) -> Response:
        given = await Parameters.of(request, MOST_GLOSSARY_BYTES)
        listed = [given] if _is_v2(request) else given.objects("dictionaries")
        if not listed:
            raise Refusal(400, "dictionaries is missing")
        glossary = Uploaded(given.text("name")[:_LONGEST_NAME], dict(map(_dictionary, listed)))
        return JSONResponse(_described(self._store.save(glossary), request), 201)

    async def _list(self, request: Request) -> Response:
        shown = (each for each in self._store.listed.values() if _is_shown(each, request))
        return JSONResponse({"glossaries": [_described(each, request) for each in shown]})

    async def _get(self, request: Request) -> Response:
        return JSONResponse(_described(self._find(request), request))

    async def _delete(self, request: Request) -> Response:
        self._store.delete(self._find(request).glossary_id)
        return Response(status_code=204)

    async def _entries(self, request: Request) -> Response:
        given = await Parameters.of(request)
        dictionaries = self._store.load(self._find(request).glossary_id).dictionaries
        pair = next(iter(dictionaries)) if _is_v2(request) else _pair(given, dictionaries)
        text = "\n".join(map("\t".join, dictionaries[pair].items()))
        if _is_v2(request):
            return Response(text, media_type="text/tab-separated-values")
        found = {**_languages(pair), "entries": text, "entries_format": "tsv"}
        return JSONResponse({"dictionaries": [found]})

    async def _update(self, request: Request) -> Response:
        given = await Parameters.of(request, MOST_GLOSSARY_BYTES)
        glossary = self._store.load(request.path_params["id"])
        for pair, entries in map(_dictionary, given.objects("dictionaries")):
            glossary.dictionaries.setdefault(pair, {}).update(entries)
        glossary = replace(glossary, name=given.text("name", glossary.name)[:_LONGEST_NAME])
        return JSONResponse(_described(self._store.save(glossary), request))

    async def _put_dictionary(self, request: Request) -> Response:
        pair, entries = _dictionary(await Parameters.of(request, MOST_GLOSSARY_BYTES))
        glossary = self._store.load(request.path_params["id"])
        glossary.dictionaries[pair] = entries
        self._store.save(glossary)
        return JSONResponse({**_languages(pair), "entry_count": len(entries)})

    async def _delete_dictionary(self, request: Request) -> Response:
        given = await Parameters.of(request)
        glossary = self._store.load(request.path_params["id"])
        del glossary.dictionaries[_pair(given, glossary.dictionaries)]
        self._store.save(glossary)
        return Response(status_code=204)

    def _find(self, request: Request) -> Listed:
        listed = self._store.find(request.path_params["id"])
        if not _is_shown(listed, request):
            raise Refusal(404, "this glossary has not just one pair of languages; use v3")
        return listed


def _is_v2(request: Request) -> bool:
    return request.path_params.get("version") == 2


def _is_shown(glossary: Listed, request: Request) -> bool:
    return len(glossary.counts) == 1 or not _is_v2(request)


def _dictionary(given: Parameters) -> tuple[str, Entries]:
    pair = pair_of(given.text("source_lang"), given.text("target_lang"))
    return pair, parse_entries(given.text("entries"), given.text("entries_format", "tsv"))


def _pair(given: Parameters, dictionaries: dict[str, Entries]) -> str:
    pair = pair_of(given.text("source_lang"), given.text("target_lang"))
    if pair not in dictionaries:
        raise Refusal(404, "the glossary has no dictionary for these languages")
    return pair


def _languages(pair: str) -> dict[str, str]:
    return dict(zip(("source_lang", "target_lang"), pair.split()))


def _described(glossary: Listed, request: Request) -> dict[str, Any]:
    common = {key: getattr(glossary, key) for key in ("glossary_id", "name", "creation_time")}
    counts = [{**_languages(pair), "entry_count": n} for pair, n in glossary.counts.items()]
    return (
        {**common, "ready": True, **counts[0]}
        if _is_v2(request)
        else {**common, "dictionaries": counts}
    )
