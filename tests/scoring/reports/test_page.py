import shutil

import pytest

from factbound.scoring.gate.baseline import Baseline
from factbound.scoring.reports.folder import result_line
from tests.support.gating import FACTS, SETUP, result, results
from tests.support.reporting import MARKUP, caught, full_of_markup, judged, write_report

pytestmark = pytest.mark.services

QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]

# The lowest contrast between any text and the nearest background behind it, by WCAG's formula.
LOWEST_CONTRAST = """() => {
  const light = (colour) => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map((v) => v / 255)
      .map((v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(node.parentElement) : colour;
  };
  const ratios = [...document.body.querySelectorAll("*")]
    .filter((node) => node.offsetParent && node.innerText?.trim())
    .map((node) => light(getComputedStyle(node).color) / light(behind(node)));
  return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}"""


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    assert chromium, "chromium is not on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def open_page(browser, tmp_path):
    """Every page must also load nothing but itself, and raise no error."""
    page, requests, problems = browser.new_page(offline=True), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))

    def show(*arguments, **options):
        write_report(tmp_path, *arguments, **options)
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield show
    page.close()
    assert (len(requests), problems) == (1, [])


@pytest.fixture
def page(open_page, tmp_path):
    before = [result("passed", "wrong", response="Call 416-555-0142."), result("failed", 0)]
    (tmp_path / "base.jsonl").write_bytes(b"".join(map(result_line, before)))
    rows = [
        *results(passed=5, refused=1, judge_error=1),
        judged(
            "pool", "It is near. It has a pool.", "It has a pool.", "None is listed.", context="It is near."
        ),
        caught("wrong", "🙂🙂 Call 416-555-0199 now.", "416-555-0199", FACTS["phone"], facts=FACTS),
    ]
    return open_page(rows, Baseline.read(tmp_path / "base.jsonl", SETUP))


def shown(page):
    return page.locator("article code").all_inner_texts()


def test_it_opens_with_the_decision_and_the_new_failure(page):
    assert page.inner_text("h1") == "Release blocked"
    assert "under the threshold of 95.0%" in page.inner_text("header")
    assert shown(page) == ["wrong", "pool"]
    assert page.locator("mark").all_inner_texts() == ["416-555-0199", "It has a pool."]
    assert page.locator(".expected td").all_inner_texts() == ["416-555-0142"]
    wrong, pool = page.locator("article").all_inner_texts()
    assert "Call 416-555-0142." in wrong
    assert "None is listed." in pool


def test_it_filters_and_searches(page):
    page.fill("#search", "ELM street")
    assert shown(page) == ["wrong"]
    page.fill("#search", "no such words")
    assert page.inner_text("#found") == "No row matches."
    page.click(".chip[data-kind=unsupported]")
    assert shown(page) == ["pool"]
    for view, ids in {"errors": ["6"], "refused": ["5"], "newly_fixed": ["0"]}.items():
        page.click(f"#views [value={view}]")
        assert shown(page) == ids
    page.select_option("#kind", "phone")
    assert shown(page) == ["wrong"]


def test_it_is_legible_in_light_and_dark(page):
    page.click("#views [value=all]")
    backgrounds = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert 4.5 <= page.evaluate(LOWEST_CONTRAST) < 21
    assert len(backgrounds) == 2


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_text_stays_text(open_page):
    page = open_page(full_of_markup(), by=["topic"])
    page.click("#views [value=all]")
    assert page.locator("mark").first.text_content() == MARKUP
    assert page.locator("img, a").count() == 0
    assert page.evaluate("window.ran") is None


def test_ten_thousand_failures_are_all_within_reach(open_page):
    page = open_page(
        caught(f"row-{n}", f"Call 555 about case {n}.", "555", facts=FACTS) for n in range(10_000)
    )
    assert page.inner_text("#found") == "Showing 50 of 10,000"
    page.click("#more")
    assert len(shown(page)) == 100
    page.fill("#search", "case 9999")
    assert shown(page) == ["row-9999"]
