import json
import shutil
from pathlib import Path

import pytest

from factbound.scoring.gate.baseline import Baseline
from tests.support.gating import FACTS, read_lines, result, results, write_lines
from tests.support.reporting import MARKUP, caught, doubted, full_of_markup, judged, write_report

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
def tab(browser):
    """Every page must also load nothing but itself, and raise no error."""
    page, requests, problems = browser.new_page(offline=True), set(), []
    page.set_default_timeout(10_000)
    page.on("request", lambda request: requests.add(request.url.partition("#")[0]))
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    yield page
    page.close()
    assert (len(requests), problems) == (1, [])


@pytest.fixture
def open_page(tab, tmp_path):
    def show(*arguments, **options):
        write_report(tmp_path, *arguments, **options)
        tab.goto((tmp_path / "report.html").as_uri())
        return tab

    return show


@pytest.fixture
def page(open_page):
    before = [
        result("passed", "wrong", response="Please call 416-555-0142 now."),
        result("failed", 0, personal=True),
    ]
    facts = {**FACTS, "fax": FACTS["phone"], "parking": None}
    rows = [
        *results(passed=5, refused=1, judge_error=1),
        judged(
            "pool", "It is near. It has a pool.", "It has a pool.", "None is listed.", context="It is near."
        ),
        caught(
            "wrong", "🙂🙂 call 416-555-0199 now.", "416-555-0199", FACTS["phone"], field="phone", facts=facts
        ),
        doubted("unsure", "St Brendan’s Café is 3 km away.", "3 km", facts={"name": "St Brendan’s Café"}),
    ]
    return open_page(rows, Baseline.of(before))


def shown(page):
    return page.locator("article h3 code").all_inner_texts()


def test_it_opens_with_the_decision_and_the_new_failure(page):
    assert page.inner_text("h1") == "Release blocked"
    assert "under the threshold of 95.0%" in page.inner_text("header")
    assert shown(page) == ["wrong", "pool"]
    assert page.locator("mark").all_inner_texts() == ["416-555-0199", "It has a pool."]
    assert page.locator(".expected th").all_inner_texts() == ["phone"]
    wrong, pool = page.locator("article").all_inner_texts()
    assert "parking\tnull" in wrong
    assert "None is listed." in pool


def test_it_filters_and_searches(page):
    page.fill("#search", "ELM street")
    assert shown(page) == ["wrong"]
    page.fill("#search", "no such words")
    assert page.inner_text("#found") == "No row matches."
    page.click(".chip[data-kind=unsupported]")
    assert shown(page) == ["pool"]
    page.select_option("#kind", "")
    for view, ids in {"errors": ["6"], "refused": ["5"], "newly_fixed": ["0"]}.items():
        page.click(f"#views [value={view}]")
        assert shown(page) == ids
    page.click("#views [value=all]")
    page.select_option("#kind", "phone")
    assert shown(page) == ["wrong"]


def test_doubts_stand_apart(page):
    page.click(".chip[data-view=doubtful]")
    assert shown(page) == ["unsure"]
    assert page.locator("mark.doubt").all_inner_texts() == ["3 km"]
    assert "could not be confirmed" in page.inner_text(".faults.doubtful")


def test_the_baselines_reply_is_compared_or_its_absence_explained(page):
    assert page.locator(".before .differs").all_inner_texts() == ["Please", "416-555-0142"]
    assert "has no row with this id and question" in page.locator("article").last.inner_text()
    page.click("#views [value=newly_fixed]")
    assert "because it holds personal data" in page.inner_text("article")


@pytest.mark.parametrize(
    ("search", "ids"),
    [
        ("pool near", ["pool"]),
        ('"has a pool"', ["pool"]),
        ("“has  a POOL”", ["pool"]),
        ('"pool near"', []),
        ("\"brendan's cafe", ["unsure"]),
    ],
)
def test_search_takes_phrases_and_ignores_accents_and_quote_styles(page, search, ids):
    page.click("#views [value=all]")
    page.fill("#search", search)
    assert shown(page) == ids


def test_search_finds_an_id_in_any_view_and_points_to_other_matches(page):
    page.fill("#search", "unsure")
    assert shown(page) == ["unsure"]
    page.fill("#search", "brendan")
    page.click("text=Show 1 other row")
    assert shown(page) == ["unsure"]


def test_every_count_is_what_its_button_shows(page):
    page.fill("#search", "it")
    page.select_option("#kind", "unsupported")
    for button in [*page.locator("#views button").all(), *page.locator(".chip[data-view]:visible").all()]:
        count = int(button.locator("b").inner_text())
        button.click()
        assert len(shown(page)) == count, button.inner_text()


def test_a_filter_a_search_and_a_row_survive_a_reload_and_back(page):
    page.click("#views [value=all]")
    page.locator("#search").press_sequentially("416 now")
    page.reload()
    assert (shown(page), page.input_value("#search")) == (["wrong"], "416 now")
    page.go_back()
    assert (len(shown(page)), page.input_value("#search")) == (10, "")
    page.click("a:has-text('pool')")
    page.reload()
    assert shown(page) == ["pool"]
    page.go_back()
    page.go_back()
    assert shown(page) == ["wrong", "pool"]


IS_COVERED = """() => {
  const { left, top } = document.activeElement.getBoundingClientRect();
  return !document.activeElement.contains(document.elementFromPoint(left + 8, top + 8));
}"""


def test_focus_follows_and_is_never_under_a_bar(open_page):
    page = open_page(caught(f"r{n}", f"Call 555 for case {n}.", "555", facts=FACTS) for n in range(60))
    page.locator(".choices .fine").first.click()
    for control, row in [(".chip[data-kind=phone]", "r0"), ("#more", "r50")]:
        page.locator(control).press("Enter")
        assert page.inner_text(":focus h3 code") == row
        assert not page.evaluate(IS_COVERED)
    for key in ["Shift+Tab"] * 20 + ["Tab"] * 30:
        page.keyboard.press(key)
        assert not page.evaluate(IS_COVERED)


def test_an_agents_fact_is_brought_into_view_with_its_name_whole(open_page):
    order = {f"note_{n}": n for n in range(400)} | {"reimbursement": {"acknowledgement_status": "pending"}}
    messages = [
        {"role": "tool", "name": "get_order", "content": json.dumps(order)},
        {"role": "tool", "name": "get_user", "content": '{"tier": "gold"}'},
    ]
    field = "reimbursement.acknowledgement_status"
    page = open_page([caught("a", "It is paid.", "paid", "pending", "state", field, messages=messages)])
    page.set_viewport_size({"width": 800, "height": 700})
    assert page.locator("h4.call").all_inner_texts() == ["Result of get_order()"]
    page.reload()
    box, fact = (page.locator(each).bounding_box() for each in (".scroll:has(.expected)", ".expected"))
    assert box["y"] <= fact["y"] and fact["y"] + fact["height"] <= box["y"] + box["height"] + 1
    lines_of_each_word = """(cell) => [...cell.childNodes].filter((node) => node.data).map((node) => {
      const range = new Range();
      range.selectNode(node);
      return range.getClientRects().length;
    })"""
    assert page.locator(".expected th").evaluate(lines_of_each_word) == [1, 1, 1]


def test_blocked_then_reviewed_on_the_page_then_passed(replay, tab):
    desk = ["Our help desk is on 416-555-0177.", "You can call our help desk at (416) 555-0177."]
    replies = [*desk * 5, "The clinic's number is 416-555-0177.", *["Go soon."] * 20]
    rows = [
        {"id": f"r{n}", "response": f"Elm Clinic is at 4 Elm Street. {reply}", "facts": FACTS}
        for n, reply in enumerate(replies)
    ]
    gate = ("gate", "--input", write_lines("rows.jsonl", rows), "--judge", "exact", "--report", "report")
    assert replay(*gate).code == 1

    tab.goto(Path("report/report.html").resolve().as_uri())
    assert tab.inner_text("h1") == "Release blocked"
    assert " ".join(tab.inner_text("#recurring li").split()) == "Our help desk is on 416-555-0177 10 rows"
    tab.click("#recurring h2 .chip")
    recurring, lone = tab.locator("article").all()
    recurring.get_by_role("button", name="Fine").click()
    recurring.get_by_label("Note").fill("The desk is ours.")
    lone.get_by_role("button", name="Wrong").click()
    tab.reload()
    assert tab.inner_text("#marked") == "2 decisions, clearing 10 rows."
    with tab.expect_download() as saving:
        tab.click("#save")
    saving.value.save_as(saving.value.suggested_filename)

    assert replay(*tab.inner_text("#marks code").split()[1:]).code == 0
    decisions = [(each["decision"], each.get("note")) for each in read_lines("factbound-reviews.jsonl")]
    assert decisions == [("fine", "The desk is ours."), ("wrong", None)]
    assert replay(*gate).code == 0

    tab.reload()
    assert tab.inner_text("h1") == "Release passed"
    assert "Reviews changed 10 rows" in tab.inner_text("#reviews")
    assert tab.is_hidden("#marks")
    tab.click("#views [value=failed]")
    assert (shown(tab), tab.inner_text(".tag.wrong")) == (["r10"], "reviewed: wrong")


def test_it_is_legible_in_light_and_dark(page):
    page.locator(".choices .fine").first.click()
    page.locator(".choices .wrong").last.click()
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
    assert page.locator("img, a:not([href^='#row='])").count() == 0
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
