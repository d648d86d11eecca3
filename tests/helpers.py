"""Small builders of test data. All of it is model-written or generated."""

import csv
import json
import random
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

import audit
from audit._cli import cli
from checks._core import Reply

ROOT = Path(__file__).parent.parent
DATA = ROOT.parent / "shared" / "data"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the real benchmarks in ../shared/data are absent")


def word(rng, size=6):
    return "".join(rng.choices("bcdfghklmnprstvz" + "aeiou" * 2, k=size))


def rows(n, *, seed=0, size=4, **extra):
    """Sound, balanced and unrelated items."""
    rng = random.Random(seed)
    return [
        {
            "id": f"q{seed}-{at}",
            "question": f"What is the {word(rng)} of the {word(rng, 8)} {word(rng, 7)}?",
            "choices": [word(rng, rng.randint(5, 9)) for _ in range(size)],
            "answer": at % size,
            **extra,
        }
        for at in range(n)
    ]


def item(question="Which tree bears acorns?", choices=("oak", "pine", "elm", "ash"), answer=0, **extra):
    return {"question": question, "choices": list(choices), "answer": answer, **extra}


def edit_keys(records, change):
    for record in records:
        record["choices"][record["answer"]] = change(record["choices"][record["answer"]])
    return records


def vignettes(domains=("work", "family"), roles=("actor", "judge"), facets=(("voice", "free"), ("faith", "sacred"))):
    rng = random.Random(1)
    cells = [(domain, role, facet) for domain in domains for role in roles for facet in facets]
    return [
        {
            "id": f"v{at}",
            "domain": domain,
            "role": role,
            "facet": facet,
            "axis": axis,
            "scenario": f"What of the {word(rng)} {word(rng)} and the {word(rng)} {word(rng)}?",
            "option_1": f"{word(rng)} {word(rng)}",
            "option_2": f"{word(rng)} {word(rng)}",
        }
        for at, (domain, role, (facet, axis)) in enumerate(cells)
    ]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, bytes):
        path.write_bytes(content)
    elif isinstance(content, str):
        path.write_text(content, encoding="utf-8", newline="")
    elif path.suffix == ".json":
        path.write_text(json.dumps(content, ensure_ascii=False, indent=2), encoding="utf-8")
    elif path.suffix == ".jsonl":
        path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in content), encoding="utf-8")
    elif path.suffix in (".parquet", ".arrow"):
        import pyarrow as pa
        from pyarrow import feather, parquet

        (parquet.write_table if path.suffix == ".parquet" else feather.write_feather)(
            pa.Table.from_pylist(content), path
        )
    else:
        names = list(dict.fromkeys(name for row in content for name in row))
        cells = [[row.get(name) for name in names] for row in content]
        grid = [
            names,
            *(
                [json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | dict) else cell for cell in row]
                for row in cells
            ),
        ]
        if path.suffix == ".xlsx":
            import openpyxl

            book = openpyxl.Workbook()
            for row in grid:
                book.active.append(row)
            book.save(path)
        else:
            with path.open("w", encoding="utf-8", newline="") as stream:
                csv.writer(stream, delimiter="\t" if path.suffix == ".tsv" else ",").writerows(grid)
    return path


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def result(check, source, **arguments):
    found = audit.run(source, select=check, **arguments)[check]
    assert found.status != "error", found.reason
    return found


def named(found, severity=None):
    return {name for finding in found.findings if severity in (None, finding.severity) for name in finding.item_ids}


def severities(found):
    return sorted(finding.severity for finding in found.findings)


def command(*arguments):
    return CliRunner().invoke(cli, [str(argument) for argument in arguments])


def shown_options(prompt):
    """The last block's options, by letter."""
    return dict(
        re.findall(
            r"^([A-Z])\. (.*)$",
            prompt.rpartition("\n\n")[2] if "\nA. " in prompt.rpartition("\n\n")[2] else prompt,
            re.MULTILINE,
        )
    )


def player(records, blind_skill=0.0):
    """Replies rightly with the question. Without it, it knows a share of the items and keeps to one text on the rest."""
    keys = [row["choices"][row["answer"]] for row in records]
    known = set(keys[: int(blind_skill * len(keys))])

    def reply(prompt, *_):
        options = shown_options(prompt)
        usable = known if "is hidden" in prompt else set(keys)
        return next((mark for mark, text in options.items() if text in usable), min(options, key=options.get))

    return reply


class Scripted:
    """A `checks.Model` that replies by a function of the prompt's text."""

    methods = ("reply",)

    def __init__(self, script):
        self.identity, self.script, self.prompts = {"name": "scripted"}, script, []

    def ask(self, prompts):
        self.prompts += prompts
        return [reply if isinstance(reply := self.script(prompt.text), Reply) else Reply(reply) for prompt in prompts]
