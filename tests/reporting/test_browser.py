import shutil

import pytest
from playwright.sync_api import sync_playwright

from harness.reporting import notebook
from tests.reporting.odd_runs import MARKUP
from tests.reporting.runs import RUNS

CHROMIUM = shutil.which("chromium")
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
OPEN_ALL = "document.querySelectorAll('details').forEach(details => details.open = true)"
TEXT_CUT_OFF = """[...document.querySelectorAll('svg text')].filter(text => {
    const own = text.getBoundingClientRect(), plot = text.closest('svg').getBoundingClientRect();
    return own.left < plot.left - 2 || own.right > plot.right + 2 || own.top < plot.top - 2
        || own.bottom > plot.bottom + 2;
}).map(text => text.textContent)"""
TEXT_OVERLAPPING = """[...document.querySelectorAll('svg')].flatMap(plot => {
    const texts = [...plot.querySelectorAll('text')]
        .map(text => [text.textContent, text.getBoundingClientRect()]);
    return texts.flatMap(([one, a], at) => texts.slice(at + 1).filter(([, b]) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3
    ).map(([other]) => [one, other]));
})"""

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def page(browser):
    # Without its own policy, so that the page is shown to ask for nothing, and not merely to be refused.
    with browser.new_context(
        bypass_csp=True, offline=True, viewport={"width": 360, "height": 740}
    ) as context:
        yield context.new_page()


@pytest.mark.parametrize(
    "name", ["fail", "inconclusive", "void", "amended", "sampling", "sweep", "odd", "extreme"]
)
def test_a_report_asks_for_nothing_and_fits_a_phone_and_a_desktop(page, written, name):
    address, requests = written(name)[".html"].as_uri(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)
    page.evaluate(OPEN_ALL)
    for width in (320, 760, 1280):
        page.set_viewport_size({"width": width, "height": 740})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(TEXT_CUT_OFF) == []
    assert page.evaluate(TEXT_OVERLAPPING) == []
    assert len([url for url in requests if not url.startswith("data:")]) == 1


def test_markup_in_a_title_a_row_or_an_answer_stays_text(page, written):
    page.goto(written("odd")[".html"].as_uri())
    assert page.title() == MARKUP
    assert page.text_content("h1") == MARKUP
    assert f"# {MARKUP}\n" in page.text_content("pre")
    assert page.locator("script, img, a, b").count() == 0


def test_plots_follow_the_page_into_the_dark(page, written):
    page.goto(written("pass")[".html"].as_uri())
    colours = """[getComputedStyle(document.querySelector('.harness')).backgroundColor,
        getComputedStyle(document.querySelector('svg path')).fill]"""
    assert page.evaluate(colours) == ["rgb(255, 255, 255)"] * 2
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(colours) == ["rgb(22, 25, 29)"] * 2


def test_in_a_notebook_the_verdicts_are_open_and_the_styles_stay_inside(page, tmp_path):
    host = "<meta charset=utf-8><h1 id=own>Notebook</h1>"
    style = "(style => [style.font, style.color, style.margin])(getComputedStyle(own))"
    styles = []
    for name, content in (("alone.html", host), ("with.html", host + notebook.html(RUNS["fail"]))):
        (tmp_path / name).write_text(content, "utf-8")
        page.goto((tmp_path / name).as_uri())
        styles.append(page.evaluate(style))
    assert styles[0] == styles[1]
    assert page.locator("td", has_text="0.7996").first.is_visible()
    assert not page.get_by_text("What you can say").is_visible()
