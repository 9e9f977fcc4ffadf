"""The engines that cannot search, and `serve`, on WMT25 en-de with its terms.

`replay` plays a chat server that gives the recorded output of a WMT25 system, however often it is
asked: it measures our checks and `--fix-with`, and not what asking again gains.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from urllib.request import Request, urlopen

from constraint_extractor import Translator
from constraint_extractor.engines import prompts
from constraint_extractor.formats.files import read_lines
from constraint_extractor.scratch import scratch_folder

from . import peers
from .chat_server import chat_server
from .data import WORK, show
from .dictionary_terms import EN_DE, TERMS, Run, compare, run, with_dictionary_terms, without_terms
from .timing import COMMAND

T5 = "google-t5/t5-small"
_CLIENTS, _REQUESTS_FOR_MEMORY, _LINES_FOR_LATENCY = 16, 10_000, 40
_SETTLING_SECONDS = 0.1  # for the other process's threads to stop spinning


def ctranslate(every: int) -> None:
    sentences, folder = with_dictionary_terms("wmt25")[::every], WORK / "ctranslate2-t5-small"
    if not (folder / "spiece.model").exists():
        peers.ask(sys.executable, "convert", model=T5, folder=str(folder))
    translator = Translator(folder, *EN_DE, "--threads", 1)
    bare = Translator(folder, *EN_DE, "--threads", 1, "--no-check", "--no-split")
    runs = {
        "CTranslate2 alone": run(bare, without_terms(sentences)),
        "CTranslate2 with terms": run(translator, sentences),
        "our search": run(Translator(T5, *EN_DE, "--threads", 1), sentences),
    }
    compare("WMT25, CTranslate2", sentences, "de", runs)


def replay(system: str, every: int) -> None:
    names, *lines = (line.split("\t") for line in read_lines(TERMS / "wmt25-systems.en-de.tsv"))
    sentences = with_dictionary_terms("wmt25")[::every]
    recorded = [line[names.index(system)] for line in lines[::every]]
    replies = {" ".join(each.src.split()): text for each, text in zip(sentences, recorded)}
    runs = {"as recorded": Run(recorded, 0)}
    flags = [*EN_DE, "--no-split", "--prompt", prompts.PLAIN]
    with chat_server(lambda chat: replies[chat[0]["content"].partition("\n\n")[0]]) as server:
        runs["checked"] = run(Translator(server.url, *flags), sentences)
        runs["--fix-with"] = run(Translator(server.url, *flags, "--fix-with", T5), sentences)
    compare(f"A replay of {system}", sentences, "de", runs)


@contextmanager
def serving(model: str) -> Iterator[tuple[str, int]]:
    """Its URL, and the id of its process."""
    with scratch_folder(WORK) as folder:
        command = [*COMMAND, "serve", model, *EN_DE, "--port", "0", "--data-dir", str(folder)]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                said = next(line for line in process.stderr or () if "listening" in line)
                yield said.split()[-1], process.pid
            finally:
                process.kill()


def ask(url: str, text: str) -> str:
    body = json.dumps({"text": [text], "target_lang": "DE"}).encode()
    request = Request(f"{url}/v2/translate", body, {"Content-Type": "application/json"})
    with urlopen(request) as response:
        return json.load(response)["translations"][0]["text"]


def seconds(function: Callable[..., object], *arguments: str) -> float:
    time.sleep(_SETTLING_SECONDS)
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def serve(every: int) -> None:
    lines = [each.src for each in with_dictionary_terms("wmt25")[::every]]
    translator = Translator(T5, *EN_DE)
    with serving(T5) as (url, _), ThreadPoolExecutor(_CLIENTS) as pool:
        more = [
            seconds(ask, url, line) - seconds(translator.translate, line)
            for line in lines[:_LINES_FOR_LATENCY]
        ]
        start = time.perf_counter()
        from_a_file = translator.translate_all(lines)
        middle = time.perf_counter()
        served = list(pool.map(partial(ask, url), lines))
        share = (middle - start) / (time.perf_counter() - middle)
    rows = [
        [f"throughput with {_CLIENTS} clients, % of a file's", 100 * share],
        ["lines that differ from a file's", sum(map(str.__ne__, served, from_a_file))],
        ["with one client, median ms more", 1000 * statistics.median(more)],
    ]
    show(f"Serving {len(lines)} lines", ["", ""], rows)


def memory() -> None:
    """The engine is a chat server that copies, so that the requests take little time."""
    lines = cycle(each.src for each in with_dictionary_terms("wmt25"))
    texts = (f"{k}: {line}" for k, line in enumerate(lines))
    rows, step = [], _REQUESTS_FOR_MEMORY // 5
    with (
        chat_server(lambda chat: chat[0]["content"].partition("\n\n")[2]) as copier,
        serving(copier.url) as (url, process),
        ThreadPoolExecutor(_CLIENTS) as pool,
    ):
        for done in range(step, _REQUESTS_FOR_MEMORY + 1, step):
            list(pool.map(partial(ask, url), islice(texts, step)))
            status = Path(f"/proc/{process}/status").read_text()
            rows.append([done, int(status.partition("VmRSS:")[2].split()[0]) >> 10])
    show("The server's memory", ["requests", "MB"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["ctranslate", "replay", "serve", "memory"])
    parser.add_argument("--every", type=int, default=1, help="take every n-th line")
    parser.add_argument("--system", default="gpt-4.1-nano, prompted", help="for replay")
    given = parser.parse_args()
    parts = {
        "ctranslate": partial(ctranslate, given.every),
        "replay": partial(replay, given.system, given.every),
        "serve": partial(serve, given.every),
        "memory": memory,
    }
    parts[given.part]()


if __name__ == "__main__":
    main()
