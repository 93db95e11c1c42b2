"""The pages in a real browser, with no network."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from treebank import write

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("NEEDS_BROWSER"), reason="needs Chromium"
)

MARKUP = "</script><script>window.hacked = 1</script><img src=x onerror='window.hacked = 1'>"


@pytest.fixture
def visit():
    """Opens a page, and fails the test on any console error or any request."""
    with sync_playwright() as playwright:
        flags = [
            "--disable-quic",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        page, problems = browser.new_context(offline=True).new_page(), []
        page.on(
            "console", lambda message: message.type == "error" and problems.append(message.text)
        )
        page.on("pageerror", problems.append)
        page.on(
            "request",
            lambda request: request.is_navigation_request() or problems.append(request.url),
        )

        def open_page(name):
            page.goto(Path(name).resolve().as_uri())
            return page

        yield open_page
        assert page.evaluate("window.hacked") is None
        browser.close()
    assert problems == []


def test_the_study_draws_and_answers_hover_zoom_and_search(command, visit):
    command("study", "-o", "report.html")
    page = visit("report.html")
    page.wait_for_function(
        "() => document.querySelectorAll('figure[data-drawn] canvas').length === 3", timeout=120_000
    )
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
    page.mouse.wheel(0, -400)
    wait_for_new_picture()
    assert min(map(len, pictures)) > 50_000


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
    assert page.locator("span:target").inner_text() == "deep"


def test_markup_in_a_table_stays_text(command, visit):
    write("a.csv", f'"{MARKUP}",text\n"{MARKUP}",a big red door\n')
    command("score", "a.csv", "--column", "text", "-o", "page.html")
    page = visit("page.html")
    assert page.locator("th").first.inner_text() == page.locator("td").first.inner_text() == MARKUP
