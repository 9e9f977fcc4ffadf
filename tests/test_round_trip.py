"""The whole chain on a real English-German memory."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from constraint_extractor import Language, read_corpus, read_glossary
from constraint_extractor.matching.matcher import holds

TUTORIAL = Path(__file__).parent.parent / "docs" / "localisation.md"
HEADER = 'msgid ""\nmsgstr "Language: de\\nContent-Type: text/plain; charset=UTF-8\\n"\n'
NEW = [
    "Create %d security groups for the instance.",
    "The <b>compute node</b> stores each password.",
    "See https://example.org/users for the users.",
]


def write_catalogue(path, pairs):
    def quoted(text):
        return json.dumps(text, ensure_ascii=False)

    messages = [f"msgid {quoted(src)}\nmsgstr {quoted(tgt)}\n" for src, tgt in dict(pairs).items()]
    path.write_text("\n".join([HEADER, *messages]), encoding="utf-8")


@pytest.fixture(scope="module")
def done(shared, tmp_path_factory):
    """The folder in which the tutorial's commands have run."""
    hub = pytest.importorskip("huggingface_hub")
    try:
        hub.hf_hub_download("google-t5/t5-small", "config.json")
    except Exception as error:
        pytest.skip(f"t5-small cannot be downloaded: {error}")
    folder = tmp_path_factory.mktemp("round-trip")
    pairs = list(read_corpus(shared / "data/memories/openstack.en-de.tsv.xz").pairs)
    (folder / "po").mkdir()
    for part in range(3):
        write_catalogue(folder / "po" / f"guide-{part}.po", pairs[part::3])
    write_catalogue(folder / "new.po", [(text, "") for text in NEW])
    script = "\n".join(re.findall(r"```sh\n(.*?)```", TUTORIAL.read_text(), re.DOTALL))
    result = subprocess.run(["sh", "-ec", script], cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert result.stdout == "so has po/\n"  # and the pre-translation has no findings
    return folder


def test_the_tutorial_and_the_other_commands(done, run):
    first = {}
    for entry in read_glossary(done / "terms-2.xlsx").entries:
        first.setdefault(entry.src, entry.tgt)
    assert (first["instance"], first["security group"]) == ("Instanz", "Sicherheitsgruppe")
    assert "instance\tInstanz" in (done / "deepl.tsv").read_text().splitlines()
    assert all((done / name).stat().st_size > 5000 for name in ("findings.xlsx", "report.html"))

    groups, node, users = (unit.tgt.text for unit in read_corpus(done / "de.po").units)
    assert "%d" in groups and holds(groups, "Sicherheitsgruppe", Language.of("de"))
    assert re.search("<b>.+</b>", node) and "https://example.org/users" in users

    memory, glossary = ["--corpus", done / "po/guide-0.po"], ["--glossary", done / "terms.tbx"]
    for command in (["extract", done / "terms"], ["label", *glossary]):
        terms = [term for line in run(*command, *memory) for term in json.loads(line)["terms"]]
        assert ("instances", "Instanzen") in {(term["src"], term["tgt"]) for term in terms}
    assert '"Sicherheitsgruppe"' in run("constrain", *glossary, "--corpus", done / "new.po")[0]
    words = [row.split("|")[1].strip() for row in run("missing-words", *memory, "--top", 10)]
    assert "die" in words
