"""Task files for lm-evaluation-harness."""

import json
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import chain, count
from string import ascii_uppercase
from typing import Any

import yaml

from audit._jobs.export.configs import Config
from audit._jobs.export.features import has_media
from checks._asking.prompts import wording


class _Function(str):
    """The name of a function or a value in the exported `tasks.py`."""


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


def _tasks(config: Config, name: str, lettered_name: str, split: str, version: str | int) -> Iterator[dict[str, Any]]:
    words = wording(config.first.language)
    passage = "{% if context %}{{context}}\n{% endif %}" if "context" in config.features else ""
    asked = f"{passage}{words.question} {{{{question}}}}\n"
    loading: dict[str, Any] = {"data_files": _Function(f"files_of_{config.name}")}
    if any(map(has_media, config.features.values())):  # The harness would need a library to decode each kind.
        loading["columns"] = [column for column, feature in config.features.items() if not has_media(feature)]
    common: dict[str, Any] = {
        "dataset_path": "parquet",
        "dataset_kwargs": loading,
        "test_split": split,
        "metadata": {"version": version},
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
    mark = f"{json.dumps(ascii_uppercase)}[loop.index0] if choices | length <= {len(ascii_uppercase)} else loop.index"
    listing = f"{{% for choice in choices %}}{{{{{mark}}}}}. {{{{choice}}}}\n{{% endfor %}}"
    yield {
        "task": lettered_name,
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


def _unused(name: str, taken: set[str]) -> str:
    """The subset `code_gen` has the name that the lettered task of `code` would have."""
    free = next(one for one in chain([name], (f"{name}_{at}" for at in count(2))) if one.lower() not in taken)
    taken.add(free.lower())
    return free


def task_files(configs: Sequence[Config], group: str, version: str | int) -> dict[str, str]:
    """File contents by name; none if nothing has a key to be scored against."""
    taken = {group, f"{group}_gen"}
    names = {config.name: _unused(f"{group}_{config.name}", taken) for config in configs}
    tasks = [
        task
        for config in configs
        if (split := _scored_split(config))
        for task in _tasks(config, names[config.name], _unused(f"{names[config.name]}_gen", taken), split, version)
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
                {"group": name, "task": members, "aggregate_metric_list": aggregates, "metadata": {"version": version}}
            )
    return written | {
        "tasks.py": files("audit._jobs.export.templates").joinpath("tasks.py").read_text(encoding="utf-8")
    }
