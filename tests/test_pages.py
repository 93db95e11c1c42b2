"""The pages in a real browser, with no network."""

import os
import re
import shutil
from pathlib import Path

import polars as pl
import pytest
from playwright.sync_api import expect, sync_playwright
from treebank import write

from lexdim.reports import save_page
from lexdim.study import replicate

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("NEEDS_BROWSER"), reason="needs Chromium"
)

MARKUP = "</script><script>window.hacked = 1</script><img src=x onerror='window.hacked = 1'>"
LAPTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
EXAMPLES = Path(__file__).parent.parent / "examples"


def browser_for(module):
    """One for all of a file's tests, whichever file borrows `visit`."""
    if "browser" not in module.stash:
        playwright = sync_playwright().start()
        module.addfinalizer(playwright.stop)
        flags = [
            "--disable-quic",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ]
        module.stash["browser"] = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
    return module.stash["browser"]


@pytest.fixture
def visit(request):
    """Opens a page with its charts drawn, and fails the test on any console error or request."""
    browser, pages, problems = browser_for(request.node.getparent(pytest.Module)), [], []

    def open_page(name, device=LAPTOP):
        pages.append(page := browser.new_context(offline=True, **device).new_page())
        page.on(
            "console", lambda message: message.type == "error" and problems.append(message.text)
        )
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "request",
            lambda request: request.is_navigation_request() or problems.append(request.url),
        )
        page.goto(Path(name).resolve().as_uri(), timeout=120_000)
        page.wait_for_function(
            "() => !document.querySelector('figure:not([data-drawn])')", timeout=120_000
        )
        return page

    yield open_page
    for page in pages:
        assert page.evaluate("window.hacked") is None
        page.context.close()
    assert problems == []


@pytest.fixture(scope="module")
def study_page(tmp_path_factory):
    save_page(replicate(), path := tmp_path_factory.mktemp("study") / "report.html")
    return path


def fits(page):
    """The page, and each chart in it, is no wider than the screen."""
    return page.evaluate(
        """width => document.documentElement.scrollWidth <= width
            && [...document.querySelectorAll("canvas")].every((c) => c.offsetWidth <= width)""",
        page.viewport_size["width"],
    )


def column(page, name):
    place = page.locator("#results th button").all_text_contents().index(name) + 1
    return page.locator(f"#results td:nth-child({place})").all_text_contents()


def test_the_study_draws_and_answers_hover_zoom_and_search(study_page, visit):
    page = visit(study_page)
    assert page.locator("figure canvas").count() == 3
    canvas = page.locator("#figure_2_subjectivity canvas")
    pictures = [canvas.evaluate("canvas => canvas.toDataURL()")]

    def wait_for_new_picture():
        page.wait_for_function(
            "old => document.querySelector('#figure_2_subjectivity canvas').toDataURL() !== old",
            arg=pictures[-1],
        )
        pictures.append(canvas.evaluate("canvas => canvas.toDataURL()"))

    page.locator("#figure_2_subjectivity input").fill("black")
    wait_for_new_picture()
    for x in range(300, 400, 5):
        canvas.hover(position={"x": x, "y": 330})
        if page.locator("#vg-tooltip-element.visible").count():
            break
    assert "concreteness" in page.locator("#vg-tooltip-element").inner_text()
    page.keyboard.down("Control")
    page.mouse.wheel(0, -400)
    page.keyboard.up("Control")
    wait_for_new_picture()
    assert min(map(len, pictures)) > 50_000

    place = page.evaluate("scrollY")
    page.mouse.wheel(0, 100)
    page.wait_for_function("place => scrollY > place", arg=place)


def test_the_study_states_its_claims_and_fits_a_phone(study_page, visit):
    page = visit(study_page, PHONE)
    assert fits(page)
    claims = page.locator("table").first.inner_text()
    assert all(figure in claims for figure in ("-0.421", "79%", "83.0%", "75.0%", "Not tested"))
    assert page.get_by_role("cell", name="0.00069").count() == 1
    assert page.locator("th:not([title])").count() == 0


def test_evaluate_draws_its_calibration_and_explains_its_headings(command, visit):
    command("evaluate", EXAMPLES / "labelled.csv", "-o", "page.html")
    page = visit("page.html", PHONE)
    assert fits(page) and page.locator("#calibration canvas").count() == 1
    assert re.search(r"Of \d+ flagged, it was right on \d+", page.locator("body").inner_text())
    assert page.locator("th:not([title])").count() == 0


@pytest.mark.parametrize(
    "arguments",
    [
        ("compare", "news", "travel", "-o"),
        ("score", EXAMPLES / "reviews.csv", "--column", "body", "--by", "stars", "-o"),
        (
            "match",
            EXAMPLES / "candidates.csv",
            *"--by condition --on letters -n 5 --report".split(),
        ),
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_report_explains_every_heading_and_fits_a_phone(command, visit, arguments):
    assert command(*arguments, "page.html").status == 0
    page = visit("page.html", PHONE)
    assert fits(page) and page.locator("canvas").count()
    assert page.locator("th:not([title])").count() == 0


def test_any_type_of_whole_number_reaches_the_page(command, visit):
    numbers = {"a": pl.Series([-128], dtype=pl.Int8), "^b$": pl.Series([7], dtype=pl.Int32)}
    pl.DataFrame(numbers | {"id": [2**63 - 1], "text": ["a red door"]}).write_parquet("a.parquet")
    assert command("score", "a.parquet", "--column", "text", "-o", "page.html").status == 0
    page = visit("page.html")
    cells = [column(page, name) for name in ("a", "^b$", "id")]
    assert cells == [["-128"], ["7"], [str(2**63 - 1)]]


def test_a_users_own_numbers_sort_as_numbers(command, visit):
    ascending = {
        "whole": ["2", "9", "10", "100", "NA"],
        "signed": ["-10", "-2.5", "1e-3", "0.25", "0.3"],
        "comma": ["0,25", "0,3", "2", "10,5", "1.000,5"],
        "price": ["$5", "$90.50", "$1,000", "$12,000", "–"],
        "item": ["a2", "A9", "a10", "b1", "b02"],
    }
    table = pl.DataFrame(ascending).with_columns(pl.all().replace("–", None), text=pl.lit("a dog"))
    table[[2, 4, 0, 3, 1]].write_csv("a.csv")
    command("score", "a.csv", "--column", "text", "-o", "page.html")
    page = visit("page.html")
    for name, cells in ascending.items():
        page.get_by_role("button", name=name, exact=True).click()
        assert column(page, name) == cells


def test_a_wide_table_has_its_main_scores_in_view(command, visit):
    own = {f"question_{number}": ["Strongly agree"] for number in range(20)}
    pl.DataFrame(own | {"body": ["It was a gorgeous day. " * 9]}).write_csv("a.csv")
    everything = command("score", "a.csv", "--column", "body").table.columns
    command("score", "a.csv", "--column", "body", "-o", "page.html")
    page = visit("page.html")
    assert sorted(page.locator("th button").all_text_contents()) == sorted(everything)
    for name in ("body", "concreteness", "opinion", "subjective_density", "nonliteral_density"):
        box = page.get_by_role("button", name=name, exact=True).bounding_box()
        assert box["x"] + box["width"] < 1280
    phone = visit("page.html", PHONE)
    score = phone.locator('td[data-heading="concreteness"]').bounding_box()
    assert fits(page) and fits(phone) and score["x"] + score["width"] < 390

    command("pairs", "red car", "-o", "pairs.html")
    page = visit("pairs.html")
    assert page.locator('th[title=""]').count() == 0
    assert "corpus" in page.locator("th", has_text="count").get_attribute("data-scale")


@pytest.mark.parametrize("device", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_the_reading_view_closes_its_box_finds_pairs_and_keeps_places(command, visit, device):
    filler = "She felt a deep regret, and the old man saw a gorgeous red car pass by.\n\n" * 40
    write("a.txt", f"{filler}He took a light attitude to the heavy work.\n\n{filler}")
    command("find", "a.txt", "-o", "page.html")
    page = visit("page.html", device)
    word, box = page.locator("#text span[class]").first, page.locator("#evidence")
    for close in (lambda: page.keyboard.press("Escape"), lambda: page.evaluate("scrollBy(0, 60)")):
        word.tap() if device is PHONE else word.click()
        expect(box).to_be_visible()
        close()
        expect(box).to_be_hidden()

    page.get_by_text("Table of pairs").click()
    link = page.locator("#results tbody a").nth(120)
    link.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    for go_back in (page.go_back, page.get_by_text("Table of pairs").click):
        link.click()
        expect(page.locator("span:target")).to_be_in_viewport()
        go_back()
        expect(link).to_be_in_viewport()
        assert page.evaluate("scrollY") == place > 0

    page.get_by_label("Search").fill("Light  attitude")
    assert (column(page, "adjective")[0], column(page, "noun")[0]) == ("light", "attitude")
    assert page.locator("#results b").first.inner_text() == "light"
    context = page.locator("#results td.long").first.bounding_box()
    assert fits(page) and context["x"] + context["width"] <= page.viewport_size["width"]


def test_the_reading_view_marks_from_a_higher_threshold(command, visit):
    command("metaphors", EXAMPLES / "story.txt", "--threshold", "0.7", "-o", "page.html")
    rows = command("metaphors", EXAMPLES / "story.txt", "--threshold", "0.7").table
    marked = visit("page.html").locator("#text .nonliteral").all_text_contents()
    assert marked == rows["token"].to_list() != []


def test_the_reading_view_marks_explains_and_sorts(command, visit):
    write(
        "a <b>.txt",
        f"It was a gorgeous day, and a red car passed. {MARKUP}\n\nShe felt a deep regret.",
    )
    command("find", "a <b>.txt", "-o", "page.html")
    page = visit("page.html")
    assert page.locator("h1").inner_text() == "a <b>.txt"
    assert MARKUP in page.locator("#text").inner_text()
    assert "gorgeous" in page.locator("#text .opinion").all_inner_texts()
    page.locator("#text .nonliteral", has_text="deep").hover()
    assert "deep: nonliteral 0." in page.locator("#evidence").inner_text()
    page.get_by_text("Table of pairs").click()
    page.get_by_role("button", name="nonliteral").click()
    page.locator("#results tbody a").first.click()
    expect(page.locator("span:target")).to_have_text("deep")


def test_markup_in_a_table_stays_text(command, visit):
    write("a.csv", f'"{MARKUP}",text\n"{MARKUP}",a big red door\n')
    command("score", "a.csv", "--column", "text", "-o", "page.html")
    page = visit("page.html")
    assert column(page, MARKUP) == [MARKUP]
