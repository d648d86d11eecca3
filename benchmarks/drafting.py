"""A real teacher drafts from XQuAD's English paragraphs: the shortest of each article.

Usage: python -m benchmarks.drafting DATA OUT SPEC [PARAGRAPHS]
"""

import json
import sys
from pathlib import Path

import audit


def main() -> None:
    data, out, spec, size = Path(sys.argv[1]), sys.argv[2], sys.argv[3], int((*sys.argv[4:], 16)[0])
    articles = json.loads((data / "xquad" / "xquad.en.json").read_bytes())["data"]
    documents = {one["title"]: min((part["context"] for part in one["paragraphs"]), key=len) for one in articles}
    print(audit.render(audit.draft(documents, spec, out, max_calls=size)))


if __name__ == "__main__":
    main()
