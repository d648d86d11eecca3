"""What `benchlint export` says when it is done."""

from audit._jobs.export.write import ExportResult
from audit._reports.common import printable, severity_counts
from checks._core import count


def export_text(result: ExportResult) -> str:
    manifest, out = result.manifest, result.out
    tasks = "no item has a key, so there are no lm-eval tasks; see `benchlint study`"
    if manifest.group:
        tasks = (
            f"lm_eval --include_path {out / 'lm_eval'} --tasks {manifest.group} --model hf --model_args pretrained=NAME"
        )
    extent = f"{count(manifest.items, 'item')} in {count(len(manifest.configs), 'config')}"
    lines = [
        f"Exported {extent} to {out}; every row reads back the same.",
        f"Audit: {severity_counts(result.report.findings)}.",
        f"  load:      datasets.load_dataset({str(out.resolve())!r}, {next(iter(manifest.configs))!r})",
        f"  evaluate:  {tasks}",
        f"  publish:   hf upload OWNER/NAME {out} . --repo-type dataset",
    ]
    return "".join(f"{printable(line)}\n" for line in lines)
