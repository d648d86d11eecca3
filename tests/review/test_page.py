"""The review page and the audit's report, in Chromium."""

import json
import shutil

import pytest

import audit
from tests.helpers import item, read_jsonl, rows, write

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
PHONE = {"width": 390, "height": 800}


@pytest.fixture
def data(tmp_path):
    return write(tmp_path / "data" / "test.jsonl", rows(6)).parent


@pytest.fixture
def packet(tmp_path):
    return lambda source, **options: audit.start_review(source, "a", tmp_path / "a.html", **options).out.read_text()


def downloaded(page, path):
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(path)
    return path


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def test_deciding_undoing_reloading_and_downloading(browse, packet, data, tmp_path):
    page = browse(packet(data))
    page.keyboard.press("a")
    page.fill("#reason", "Too easy, and a dud.")
    page.click("#drop")
    page.keyboard.press("u")
    page.keyboard.press("z")
    page.keyboard.press("e")
    page.fill("[name=question]", "새 질문은?")
    page.locator("[name=key]").first.check()
    page.keyboard.press("Control+Enter")
    page.reload()
    assert page.inner_text("#count") == "3 of 6 decided" and page.inner_text("#place") == "4 of 6"
    file = downloaded(page, tmp_path / "back.json")
    log = sorted(read_jsonl(audit.merge_review(data, file).log), key=lambda one: one["id"])
    assert [(one["decision"], one["reason"]) for one in log] == [
        ("accept", ""),
        ("drop", "Too easy, and a dud."),
        ("edit", ""),
    ]
    assert (log[2]["edit"]["question"], log[2]["edit"]["keys"]) == ("새 질문은?", [0])
    page.evaluate("localStorage.clear()")
    page.reload()
    assert page.inner_text("#count") == "0 of 6 decided"
    page.set_input_files("#load", file)
    page.get_by_text("3 of 6 decided").wait_for()


def test_a_blind_reviewer_answers_first(browse, packet, data, tmp_path):
    page = browse(packet(data, blind=True))
    page.keyboard.press("a")
    assert "✓" not in page.inner_text("#work") and page.inner_text("#count").startswith("0 of")
    page.keyboard.press("2")
    assert "✓" in page.inner_text("#item") and "You answered: B" in page.inner_text("#work")
    page.click("#accept")
    assert json.loads(downloaded(page, tmp_path / "back.json").read_text())["decisions"][0]["answered"] == "B"


def test_a_browser_that_cannot_store_says_so(browse, packet, data):
    page = browse(packet(data))
    assert not page.is_visible("#trouble")
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    page.reload()
    page.keyboard.press("a")
    assert "cannot keep your work" in page.inner_text("#trouble") and page.inner_text("#count").startswith("1 of")


def test_findings_copies_and_the_supporting_passage_are_shown(browse, packet):
    page = browse(packet("sample:heritage-draft", flagged=True, documents="sample:heritage-documents"))
    page.fill("#search", "duplicate-item")
    assert "From its document" in page.inner_text("#revealed") and "similar" in page.inner_text("#revealed")
    page.set_viewport_size(PHONE)
    assert not scrolls_sideways(page)


def test_a_large_packet_draws_only_what_is_in_view(browse, packet, tmp_path):
    records = rows(15_000)
    records[-1]["choices"][0] = "</script><img src=x onerror=alert(1)>"
    page = browse(packet(write(tmp_path / "data" / "test.jsonl", records)))
    page.fill("#search", "ONERROR")
    assert page.inner_text("#place") == "15000 of 15000" and "<img src=x" in page.inner_text("#item")
    page.fill("#search", "")
    assert page.locator("*").count() < 300


def test_the_reports_filters_live_in_the_address(browse):
    page = browse(audit.render(audit.run("sample:heritage-draft"), "html"))
    everything = page.inner_text("#count")
    page.select_option("#severity", "warning")
    page.click("[data-check=duplicate-item]")
    assert page.url.endswith("#check=duplicate-item") and page.input_value("#severity") == ""
    cards = page.inner_text("#list")
    assert "test.jsonl" in cards and "fix drops" in cards
    page.reload()
    assert page.inner_text("#list") == cards
    page.go_back()
    assert (page.input_value("#check"), page.input_value("#severity")) == ("", "warning")
    assert set(page.locator("article > p > .tag").all_inner_texts()) == {"warning"}
    page.click("#clear")
    assert page.inner_text("#count") == everything
    page.get_by_text("Copy", exact=True).first.click()
    page.get_by_text("Copied").wait_for()


def test_a_fault_deep_in_a_long_item_is_marked_and_options_are_searched(browse):
    long = item(
        "A long tale. " * 200 + "The caf\ufffd shut. " + "It goes on. " * 100 + "Why?", ("zebra", "b", "c", "d")
    )
    page = browse(audit.render(audit.run([*rows(8), long], select="text-damage"), "html"))
    page.fill("#search", "zebra")
    assert "\ufffd" in page.inner_text("mark") and len(page.inner_text(".question")) < 1000
    page.get_by_text("Show all").click()
    assert page.inner_text(".question") == long["question"]


def test_the_report_at_phone_width(browse):
    page = browse(audit.render(audit.run("sample:heritage-draft"), "html"))
    page.set_viewport_size(PHONE)
    links = [link.bounding_box() for link in page.locator("[data-check]").all()]
    assert not scrolls_sideways(page) and all(box["x"] + box["width"] <= 390 for box in links)
    assert page.locator("svg text").first.bounding_box()["height"] >= 10
    page.click("[data-check=position-imbalance]")
    assert page.locator("article .card").count()
