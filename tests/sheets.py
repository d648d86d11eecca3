"""A reviewer's hand on a sheet."""

import csv
import subprocess


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def fill(path, decide):
    """`decide(row)` gives a decision, or the cells to change."""
    rows = read_rows(path)
    for row in rows:
        said = decide(row)
        row |= said if isinstance(said, dict) else {"decision": said or ""}
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def through_libreoffice(path, extension):
    """Opened and saved again, with the settings that its dialogues offer."""
    folder = path.parent / f"saved-as-{extension}"
    form = "csv:Text - txt - csv (StarCalc):59,34,76" if extension == "csv" else extension
    reading = ["--infilter=CSV:44,34,76,1,,0,false,true"] if path.suffix == ".csv" else []
    home = f"-env:UserInstallation={(path.parent / 'office').as_uri()}"
    subprocess.run(
        ["soffice", home, "--headless", *reading, "--convert-to", form, "--outdir", folder, path],
        check=True,
        capture_output=True,
    )
    return folder / f"{path.stem}.{extension}"
