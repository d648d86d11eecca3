"""Documents in the formats that reports come in."""

import shutil

import docx
import pytest
from hwpx import HwpxDocument
from matplotlib import rc_context
from matplotlib.figure import Figure

import audit
from audit._sources.documents import read_document_set
from tests.helpers import Scripted, write
from tests.teacher import World


def pdf(path, *lines):
    with rc_context({"pdf.fonttype": 42}):
        figure = Figure()
        for at, line in enumerate(lines):
            figure.text(0.02, 0.9 - at / 20, line)
        figure.savefig(path)
    return path


def test_each_format_gives_its_paragraphs_and_tables(tmp_path):
    pdf(tmp_path / "a.PDF", "Башня построена", "в 1742 году.")
    word, hangul = docx.Document(), HwpxDocument.new()
    for document in (word, hangul):
        document.add_paragraph("석탑은 1742년에 세웠다.")
    word.add_table(1, 2).cell(0, 1).text = "높이 3m"
    hangul.add_table(1, 2).cell(0, 1).text = "높이 3m"
    word.save(tmp_path / "b.docx")
    hangul.save_to_path(tmp_path / "c.hwpx")
    found = {name: one.text for name, one in read_document_set(tmp_path).documents.items()}
    assert found["a"].split() == "Башня построена в 1742 году.".split()
    assert all(found[name].count("1742년에") == found[name].count("높이 3m") == 1 for name in "bc")
    assert (
        list(read_document_set(tmp_path / "b.docx").documents)
        == list(read_document_set(f"{tmp_path}/*.docx").documents)
        == ["b"]
    )


def test_what_gives_no_text_is_named(tmp_path):
    world, docs = World("en", 2, ()), tmp_path / "docs"
    write(docs / "doc0.md", world.texts["doc0"])
    pdf(docs / "doc1.pdf", *world.texts["doc1"].replace(" by ", " by\n").replace(". ", ".\n").splitlines())
    pdf(docs / "scan.pdf")
    shutil.copy(docs / "doc1.pdf", docs / "doc0.pdf")
    for name in ("broken.docx", "old.hwp", "photo.png"):
        write(docs / name, "x")
    world.replies = {quote[:12]: drafts for quote, drafts in world.replies.items()}
    done = audit.draft(docs, Scripted(world.teach), tmp_path / "out")
    reasons = {name.rpartition("/")[2]: reason for name, reason in done.set_aside.items()}
    assert done.kept == 6 and set(reasons) == {"scan.pdf", "doc0.pdf", "broken.docx", "old.hwp", "photo.png"}
    assert "scan" in reasons["scan.pdf"] and ".hwpx" in reasons["old.hwp"]
    assert audit.run(tmp_path / "out", documents=docs).ok
    with pytest.raises(audit.AuditError, match="scan"):
        audit.draft(docs / "scan.pdf", dry_run=True)
