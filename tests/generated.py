"""Generated files with the shape and sizes of the two benchmarks. They are not those benchmarks."""

import random

from tests.helpers import vignettes, write

SIZES = {
    "architecture": 258,
    "conservation": 233,
    "excavation": 240,
    "history_context": 212,
    "intangible_folk": 194,
    "natural_heritage": 150,
    "short_answer": 265,
}


def heritage_files(folder, sizes=SIZES, seed=0):
    """Returns the rows by subset and split."""
    rng = random.Random(seed)

    def text(size):
        return "".join(chr(0xAC00 + 28 * rng.randrange(399)) for _ in range(size))

    def row(subset, at):
        # Dates are what the JSON loader of datasets turns into timestamps.
        keyed = (
            {"answer": f"1962-12-{at % 28 + 1:02}"}
            if subset == "short_answer"
            else {"choices": [text(4) for _ in range(4)], "answer": at % 4}
        )
        return {"question": f"{text(12)}?", **keyed, "category": subset, "source_doc_id": f"doc-{rng.randrange(474)}"}

    found = {
        subset: {"test": [row(subset, at) for at in range(size)], "dev": [row(subset, at) for at in range(5)]}
        for subset, size in sizes.items()
    }
    card = "---\nlicense: cc-by-4.0\n# a comment\nversion: 1.10\nconfigs:\n"
    for subset, splits in found.items():
        card += f"- config_name: {subset}\n  data_files:\n"
        for split, records in splits.items():
            write(folder / subset / f"{split}.jsonl", records)
            card += f"  - split: {split}\n    path: {subset}/{split}.jsonl\n"
    write(folder / "README.md", f"{card}---\nGenerated prose.\n")
    return found


def gyroval_rows():
    """7 x 4 x 8 cells in two languages, and one row twice. The second option is longer and hedged."""
    facets = [(f"facet {at}", ("emancipative", "sacred-secular")[at // 4]) for at in range(8)]
    records = vignettes([f"domain {at}" for at in range(7)], [f"role {at}" for at in range(4)], facets)
    cyrillic = str.maketrans("Wabcdefghiklmnoprstuvwz", "Вабцдефгхиклмнопрстувыз")
    for record in records:
        record["option_2"] += " perhaps"
        record |= {f"{name}_ru": record[name].translate(cyrillic) for name in ("scenario", "option_1", "option_2")}
    return [*records, {**records[7], "id": "v224"}]


def one_language(records, language):
    if language == "en":
        return [{name: value for name, value in record.items() if not name.endswith("_ru")} for record in records]
    return [
        {name: record.get(f"{name}_ru", value) for name, value in record.items() if not name.endswith("_ru")}
        for record in records
    ]
