"""Run the main commands of an installed package, in the current folder."""

import json
from pathlib import Path

import constraint_extractor
from constraint_extractor.cli import main
from constraint_extractor.engines.fairseq.launch import PLUGIN
from constraint_extractor.sample import make_sample

assert "site-packages" in constraint_extractor.__file__ and (PLUGIN / "task.py").is_file()
assert Path(constraint_extractor.__file__).with_name("py.typed").is_file()
for side, code in (("src", "ja"), ("tgt", "en")):
    Path(code).write_text("".join(f"{getattr(s, side)}\n" for s in make_sample()), encoding="utf-8")
for command in (
    "train --src ja --tgt en -o model",
    "extract model --src ja --tgt en -o terms.jsonl",
    "glossary model -o glossary.xlsx",
    "constrain --glossary glossary.xlsx --src ja -o constraints.tsv",
    "score translations --hyp en --ref en --terms constraints.tsv --json -o scores.json",
    "score translations --hyp ja --ref ja",
    "report --model model -o report.html",
):
    assert main(command.split()) == 0, command
for code, term, text in (
    ("de", "Speicher", "Die Speicherressourcen."),
    ("ko", "밸브", "밸브를 점검하십시오."),
    ("zh", "安全阀", "请打开安全阀。"),
):
    Path("terms.csv").write_text(f"en,{code}\nit,{term}\n", encoding="utf-8")
    Path("memory.tsv").write_text(f"en\t{code}\nSee it.\t{text}\n", encoding="utf-8")
    assert main("check --glossary terms.csv --corpus memory.tsv -o found.xlsx".split()) == 0, code
assert json.loads(Path("scores.json").read_text())["en"]["term_recall"]["score"] > 90
