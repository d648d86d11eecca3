"""The example at the end of each command's help."""

import click

EXAMPLES = {
    "": "check sample:heritage-draft",
    "card": "card data --write --from scores.json",
    "check": "check data --report report.html",
    "completion": "completion bash >> ~/.bashrc",
    "diff": "diff git:v1.0 . --format markdown",
    "draft": "draft reports --model openai:NAME --judge openai:OTHER --items 200 --out data",
    "explain": "explain position-imbalance",
    "export": "export data --out hub --version 1.0",
    "fix": "fix data --out fixed",
    "init": "init data",
    "review": "review start data --reviewer kim --out kim.html",
    "review merge": "review merge data kim.json lee.xlsx",
    "review start": "review start data --reviewer kim --out kim.html --flagged",
    "review status": "review status data",
    "score": "score data --model openai:NAME --report scores.html",
    "study": "study run sample:gyroval --model openai:NAME --out responses.jsonl",
    "study analyze": "study analyze responses.jsonl --report study.html",
    "study probe": "study probe sample:gyroval --model hf:openai-community/gpt2 --out activations",
    "study run": "study run sample:gyroval --panel panel.toml --out responses.jsonl",
}


def add_examples(command: click.Command, path: str = "") -> None:
    command.epilog = f"\b\nExample:\n  benchlint {EXAMPLES[path]}"
    for name, inner in command.commands.items() if isinstance(command, click.Group) else ():
        add_examples(inner, f"{path} {name}".strip())
