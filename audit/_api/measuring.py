"""Measuring models."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from audit._api.arguments import Names, flattened, with_profile
from audit._engine.inputs import open_inputs, open_panel
from audit._files import PathLike, paths_among, protect, report_format, write_file
from audit._models.weights import require
from audit._sources import SourcedBenchmark
from checks._core import AuditError, Encoder, Model, Progress, silent, split_names

if TYPE_CHECKING:
    from audit._jobs.score.figures import Scores
    from audit._jobs.study.figures import Study
    from audit._jobs.study.probe.figures import ProbeStudy
    from audit._jobs.study.running.run import StudyRun


def score(
    source: Any = None,
    *,
    responses: Any = None,
    models: Model | str | Sequence[Model | str] = (),
    base_url: str | None = None,
    out: PathLike | None = None,
    shots: int = 0,
    method: str = "auto",
    metric: str | None = None,
    split: str | None = None,
    limit: int | None = None,
    profile: PathLike | None = None,
    seed: int = 0,
    progress: Progress = silent,
    reports: PathLike | Sequence[PathLike] = (),
) -> Scores:
    """Score recorded `responses`, or `models` that are asked now, or both, and measure what the benchmark tells apart."""
    from audit._jobs.score.formats import render_scores
    from audit._jobs.score.run import Asking, recorded_responses, score_benchmark

    asking, panel = Asking(method, shots, limit, Path(out) if out else None), flattened([models])
    if not panel and responses is None:
        raise AuditError("give --responses PATH, or --model SPEC.")
    if not panel and asking != Asking():
        raise AuditError("--out, --shots, --method and --limit need --model.")
    formats = {path: report_format(path) for path in paths_among(*flattened([reports]))}
    benchmark, settings = with_profile(source, profile)
    own_files = benchmark.paths if isinstance(benchmark, SourcedBenchmark) else []
    protect([*formats, *paths_among(out)], [*own_files, *paths_among(responses)])
    recorded = recorded_responses(responses, metric)
    found = score_benchmark(benchmark, settings, recorded, open_panel(panel, base_url, progress), asking, split, seed)
    for path, format in formats.items():
        write_file(path, render_scores(found, format))
    return found


def run_study(
    source: Any,
    models: Model | str | Sequence[Model | str],
    out: PathLike,
    *,
    profile: PathLike | None = None,
    base_url: str | None = None,
    runs: int = 3,
    languages: Names = None,
    temperatures: Iterable[float] = (),
    reasoning: bool = False,
    templates: Sequence[str] = (),
    limit: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
    panel: PathLike | None = None,
    variants: Sequence[str] = (),
    options_only: bool = False,
) -> StudyRun:
    """Put each vignette to each model in both option orders, adding the missing rows to the table at `out`."""
    from audit._jobs.study.running.administer import Schedule
    from audit._jobs.study.running.instrument import in_variants, read_templates, vignettes
    from audit._jobs.study.running.members import Conditions, Member, read_panel
    from audit._jobs.study.running.run import run_schedule

    if not flattened([models]) and panel is None:
        raise AuditError("a study needs at least one model. Give --model SPEC or --panel FILE.")
    if templates and variants:
        raise AuditError("give --template or --variant, not both.")
    usual = Conditions(runs, tuple(split_names(languages)), tuple(temperatures) or (0.0,), reasoning)
    benchmark, _ = with_profile(source, profile)
    protect([Path(out)], benchmark.paths if isinstance(benchmark, SourcedBenchmark) else [])
    chosen = in_variants(vignettes(benchmark, (), read_templates(templates), limit, seed), flattened([variants]))
    members = [Member(one, one.identity["name"], usual) for one in open_panel(flattened([models]), base_url, progress)]
    members += read_panel(Path(panel), usual, progress) if panel else []
    return run_schedule(Schedule(chosen, options_only), members, Path(out))


def analyze_study(
    *responses: Any,
    factors: str | Sequence[str] = (),
    drop_identical: bool = False,
    seed: int = 0,
    reports: PathLike | Sequence[PathLike] = (),
    reparse: bool = False,
    encoder: Encoder | str | None = None,
    reference: Any = None,
    reliabilities: Sequence[float] = (),
    progress: Progress = silent,
) -> Study:
    """Test how stable a study's results are. Each of `responses`, and `reference`, is a path or a table in memory."""
    from audit._jobs.study.analysis import Request
    from audit._jobs.study.analyze import analyze_responses

    opened = open_inputs(encoder=encoder, progress=progress).encoder
    request = Request(flattened([factors]), seed, drop_identical, reliabilities or Request.reliabilities, opened)
    return analyze_responses(flattened(responses), request, reparse, reference, paths_among(*flattened([reports])))


def probe_study(
    source: Any,
    models: str | Sequence[str],
    out: PathLike,
    *,
    profile: PathLike | None = None,
    languages: Names = None,
    templates: Sequence[str] = (),
    limit: int | None = None,
    choose: int | None = None,
    depth: float = 0.6,
    trials: int = 20,
    seed: int = 0,
    progress: Progress = silent,
    reports: PathLike | Sequence[PathLike] = (),
) -> ProbeStudy:
    """Look for the value choices of `hf:` models in their activations, which are saved in the folder `out`."""
    from audit._jobs.study.running.instrument import read_templates, vignettes

    names = list(dict.fromkeys(flattened([models])))
    if not names or not all(isinstance(name, str) and name.startswith("hf:") and name[3:] for name in names):
        raise AuditError("a probe study looks inside its models, so each must be hf:NAME_OR_FOLDER.")
    if choose is not None and len(names) < 2:
        raise AuditError("--choose goes by the models' disagreement, so it needs two models. --limit takes a sample.")
    formats = {path: report_format(path) for path in paths_among(*flattened([reports]))}
    benchmark, _ = with_profile(source, profile)
    protect(formats, benchmark.paths if isinstance(benchmark, SourcedBenchmark) else [])
    instrument = vignettes(benchmark, split_names(languages), read_templates(templates), limit, seed)
    require("A probe study", "torch", "transformers", "sklearn", "safetensors")
    from audit._jobs.study.probe.formats import render_probe
    from audit._jobs.study.probe.run import Request, probe

    found = probe(benchmark.name, instrument, names, Request(Path(out), choose, depth, trials, seed), progress)
    for path, format in formats.items():
        write_file(path, render_probe(found, format))
    return found
