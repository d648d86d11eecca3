"""Task files for lm-evaluation-harness."""

import json
from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import Any

import yaml

from audit._jobs.export.configs import Config
from checks._asking.prompts import wording


class _Function(str):
    """The name of a function in the exported `tasks.py`."""


class _Dumper(yaml.SafeDumper):
    pass


_Dumper.add_representer(_Function, lambda dumper, name: dumper.represent_scalar("!function", f"tasks.{name}"))


def _yaml(content: dict[str, Any]) -> str:
    return yaml.dump(content, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=1000)


def _metrics(*names: str) -> list[dict[str, Any]]:
    return [{"metric": name, "aggregation": "mean", "higher_is_better": True} for name in names]


def _scored_split(config: Config) -> str | None:
    """The split to evaluate: the first whose every item has a key."""
    order = sorted(config.items, key=lambda split: ("test", "validation", split).index(split))
    return next((split for split in order if all(item.keys or item.answers for item in config.items[split])), None)


def _tasks(config: Config, name: str, split: str) -> Iterator[dict[str, Any]]:
    words = wording(config.first.language)
    passage = "{% if context %}{{context}}\n{% endif %}" if "context" in config.schema.names else ""
    asked = f"{passage}{words.question} {{{{question}}}}\n"
    common: dict[str, Any] = {
        "custom_dataset": _Function("load"),
        "dataset_kwargs": {"files": {name: config.path(name) for name in config.items}},
        "test_split": split,
        "metadata": {"version": 1},
    }
    if examples := next((other for other in ("dev", "train") if other in config.items and other != split), None):
        common |= {"fewshot_split": examples, "fewshot_config": {"sampler": "first_n"}}
    writing = {**common, "output_type": "generate_until", "metric_list": _metrics("exact_match")}
    if config.first.kind == "open":
        yield {
            "task": name,
            **writing,
            "doc_to_text": f"{asked}{words.answer}",
            "doc_to_target": _Function("first_answer"),
            "process_results": _Function("score_short_answer"),
            "generation_kwargs": {"until": ["\n"], "do_sample": False, "temperature": 0.0, "max_gen_toks": 64},
        }
        return
    yield {
        "task": name,
        **common,
        "output_type": "multiple_choice",
        "doc_to_text": f"{asked}{words.answer}",
        "doc_to_choice": "choices",
        "doc_to_target": "answer",
        "metric_list": _metrics("acc", "acc_norm"),
    }
    letters = json.dumps("ABCDEFGHIJKLMNOPQRSTUVWXYZ")
    listing = f"{{% for choice in choices %}}{{{{{letters}[loop.index0]}}}}. {{{{choice}}}}\n{{% endfor %}}"
    yield {
        "task": f"{name}_gen",
        **writing,
        "description": f"{words.instruction}\n\n",
        "doc_to_text": f"{asked}{listing}{words.answer}",
        "doc_to_target": _Function("key_letter"),
        "process_results": _Function("score_letter"),
        "generation_kwargs": {
            "until": [f"\n{words.question}"],
            "do_sample": False,
            "temperature": 0.0,
            "max_gen_toks": 64,
        },
    }


def task_files(configs: Sequence[Config], group: str) -> dict[str, str]:
    """File contents by name; none if nothing has a key to be scored against."""
    tasks = [
        task
        for config in configs
        if (split := _scored_split(config))
        for task in _tasks(config, f"{group}_{config.name}", split)
    ]
    if not tasks:
        return {}
    written = {f"{task['task']}.yaml": _yaml(task) for task in tasks}
    lettered = [task["task"] for task in tasks if task["doc_to_target"] == "key_letter"]
    plain = [task["task"] for task in tasks if task["task"] not in lettered]
    # Short answers have no `acc`, so they run with the group and stay out of its score.
    for name, members, metrics in (
        (group, plain, ("acc", "acc_norm") if lettered else ("exact_match",)),
        (f"{group}_gen", lettered, ("exact_match",)),
    ):
        if members:
            aggregates = [{"metric": metric, "aggregation": "mean", "weight_by_size": True} for metric in metrics]
            written[f"_{name}.yaml"] = _yaml(
                {"group": name, "task": members, "aggregate_metric_list": aggregates, "metadata": {"version": 1}}
            )
    return written | {
        "tasks.py": files("audit._jobs.export.templates").joinpath("tasks.py").read_text(encoding="utf-8")
    }
