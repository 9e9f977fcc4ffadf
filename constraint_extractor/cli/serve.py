"""Serve a model with the API of DeepL, for Weblate and other tools.

It listens on this machine only, unless --host is given together with a key.
"""

import os
from argparse import ArgumentParser, Namespace
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from ..engines.options import Options, add_model_arguments
from ..errors import InputError
from . import options

_GET_SERVER = 'this needs Starlette and Uvicorn; in a checkout, run `pip install ".[serve]"`'


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
    parser.add_argument("model", type=options.Input, metavar="MODEL", help="as for `translate`")
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    parser.add_argument(
        "--port", type=options.number(int, 0, 65535), default=8000, help="default: %(default)s"
    )
    parser.add_argument(
        "--api-key-env", dest="key_env", metavar="VAR", help="holds the key that clients must give"
    )
    parser.add_argument(
        "--remote-key-env", dest="api_key_env", metavar="VAR", help="holds a chat server's key"
    )
    parser.add_argument(
        "--data-dir",
        type=Path,
        metavar="DIR",
        help="for uploaded glossaries (default: ~/.local/share/constraint-extractor)",
    )
    options.add_glossary(parser)
    options.add_coverage(parser)
    add_model_arguments(parser, with_key=False)
    parser.set_defaults(fairseq_flags=[])


def run(arguments: Namespace) -> None:
    """Serve until interrupted."""
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise InputError(_GET_SERVER)
    from ..matching.constraining import Constrainer
    from ..server.app import application, is_loopback, listen, serve
    from ..server.glossaries import GlossaryRoutes
    from ..server.store import Store
    from ..server.translating import TranslationRoutes
    from ..translation.translator import Translator, glossary_of

    key = os.environ.get(arguments.key_env or "", "").strip()
    if arguments.key_env and not key:
        raise InputError("the variable that --api-key-env names is not set")
    if not key and not is_loopback(arguments.host):
        raise InputError(f"others could reach {arguments.host}; give a key with --api-key-env")
    data = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share"
    store = Store((arguments.data_dir or Path(data, "constraint-extractor")) / "glossaries")
    given = Options.of(arguments)
    with listen(arguments.host, arguments.port) as listener, ThreadPoolExecutor(1) as thread:
        # The thread that will run the model opens it, since OpenMP is slower once two have used it.
        opening = thread.submit(Translator, arguments.model, options=replace(given, glossary=()))
        translator = opening.result()
        pipeline = translator.pipeline
        if not all(language.is_named for language in pipeline.languages):
            raise InputError("name the model's languages with --src-lang and --tgt-lang")
        glossary = glossary_of(replace(translator.options, glossary=given.glossary))
        default = Constrainer(glossary, options.trust(arguments)) if glossary else None
        routes = TranslationRoutes(pipeline, store, default, thread).routes
        routes += GlossaryRoutes(store).routes
        serve(application(routes, key), listener)
