"""The page in a real browser, opened as a file with no network."""

import json
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import Any

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

from fitsheet.exam.loading import exam_from
from fitsheet.locales import language_codes, load_language
from fitsheet.practice.page import build_page
from fitsheet.practice.topics import exam_of_topics, find_topics

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome", "chrome"))), None)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on PATH")

CASES = json.loads(Path(__file__).with_name("typed_cases.json").read_text(encoding="utf-8"))["numbers"]
HOSTILE = '</script><img src=x onerror="document.title=1"> <!-- & {% x %}'
# By statsmodels: b1 = 0.2668571, b0 = -23.945714, r² = 0.9284927, T = 7.206824 against 2.776445.
LECTURE = {"x": [140, 145, 150, 155, 160, 165], "y": [14.1, 14.4, 15.1, 18.1, 18.3, 20.5]}
LARGE = {"type": "bivariate-normal", "mean_x": 50, "mean_y": 20, "sd_x": 9, "sd_y": 4, "rho": 0.5}
EXAM = {
    "title": HOSTILE,
    "seed": 1,
    "exercise": [
        {"data": LECTURE, "story": HOSTILE, "ask": ["fit", "r-squared", "slope-test", "interpret-slope"]},
        {"model": LARGE, "n": 80, "title": HOSTILE, "ask": ["correlation"]},
    ],
}
WCAG = {
    "resultTypes": ["violations"],
    "runOnly": {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]},
}
Opener = Callable[..., Page]


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def lecture(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("page") / "practice.html"
    path.write_text(build_page(exam_from(EXAM, Path("exam.toml")), 3).html, encoding="utf-8")
    return path


@pytest.fixture
def open_page(browser: Browser) -> Iterator[Opener]:
    """Every test also fails on anything in the console, and on any request."""
    troubles: list[Any] = []

    def opened(path: Path, before: str = "", **options: Any) -> Page:
        page = browser.new_context(offline=True, **options).new_page()
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("request", lambda sent: sent.url.startswith((path.as_uri(), "data:")) or troubles.append(sent.url))
        page.add_init_script(before or ";")
        page.goto(path.as_uri())
        page.wait_for_selector(".part")
        return page

    yield opened
    for context in browser.contexts:
        context.close()
    assert troubles == []


@pytest.fixture
def page(open_page: Opener, lecture: Path) -> Page:
    return open_page(lecture)


def box(page: Page, id: str) -> Locator:
    return page.locator(f'.box[data-id="{id}"]')


def answer(page: Page, id: str, typed: str) -> str:
    box(page, id).locator("input").fill(typed)
    page.keyboard.press("Enter")
    return box(page, id).locator(".verdict").inner_text()


def test_the_reader_agrees_with_the_table_of_cases(page: Page) -> None:
    read = page.evaluate("texts => texts.map(readNumber)", [case["text"] for case in CASES] + ["0." + "3" * 200])
    expected = [[{"value": value, "percent": case.get("percent", False)} for value in case["values"]] for case in CASES]
    assert read == [*expected, []]


def test_verdicts(page: Page) -> None:
    for id, typed, said in [
        ("1a.b1", "0.2668571", "✓ Correct."),
        ("1a.b1", "0.2669", "✓ Correct."),
        ("1a.b1", "0,2669", "✓ Correct."),
        ("1a.b0", "−23,9457", "✓ Correct."),
        ("1b.r_squared", "92.85 %", "✓ Correct."),
        ("1c.critical", "-2.776", "✓ Correct."),
        ("1c.critical", "-1.96", "normal table"),
        ("1a.b1", "3.7473", "✗ Not right. The slope is upside down."),
        ("1a.b1", "0.29", "✗ Not right."),
        ("1a.b1", "0.2 or 0.3", "cannot be read"),
    ]:
        assert said in answer(page, id, typed)
        assert said in page.get_by_role("status").text_content()


def test_a_choice_is_made_with_radio_buttons(page: Page) -> None:
    part = page.locator("[data-question=interpret-slope]")
    for option, said in [("falls by", "Check the sign of the slope"), ("mean of Y rises by", "✓ Correct.")]:
        part.locator("label", has_text=option).click()
        part.get_by_role("button", name="Check").click()
        expect(part.locator(".verdict")).to_contain_text(said)


def test_the_hints_come_in_order_and_only_the_last_has_the_result(page: Page) -> None:
    part = page.locator("[data-question=fit]")
    for heading in ("the idea", "the formula", "the numbers put in"):
        part.get_by_role("button", name="Hint").click()
        expect(part.locator(".hint:visible").last).to_contain_text(heading)
    assert "437.5" in page.inner_text("main")
    assert "0.2669" not in page.inner_text("main")
    part.get_by_role("button", name="Show the result").click()
    expect(part.locator(".hint:visible").last).to_contain_text("0.2669")
    expect(page.locator("#score")).to_have_text("Right first time: 0 of 1")


def test_a_part_can_be_worked_by_keyboard_alone_and_unreadable_input_costs_nothing(page: Page) -> None:
    for _ in range(4):
        page.keyboard.press("Tab")
    page.keyboard.type("?\n")
    page.keyboard.press("Backspace")
    page.keyboard.type("0.2669\n-23.9457\n")
    expect(page.locator(".conclusion:visible")).to_contain_text("The fitted line is")
    expect(page.locator("#score")).to_have_text("Right first time: 1 of 1")


def test_a_reload_keeps_answers_hints_and_progress(page: Page) -> None:
    answer(page, "1b.r_squared", "0.9285")
    page.get_by_role("button", name="Hint").first.click()
    variant = page.inner_text("#variant")
    page.reload()
    expect(box(page, "1b.r_squared").locator("input")).to_have_value("0.9285")
    expect(page.locator(".hint:visible")).to_have_count(1)
    expect(page.locator("#variant")).to_have_text(variant)
    assert answer(page, "1b.r_squared", "0.92849") == "✓ Correct."
    expect(page.locator("#score")).to_have_text("Right first time: 1 of 1")


def test_answers_copied_from_the_solution_do_not_count(page: Page) -> None:
    page.get_by_text("Full solution").click()
    expect(page.locator("#solution img")).to_be_visible()
    expect(page.locator("#solution")).to_contain_text("0.9285")
    assert answer(page, "1b.r_squared", "0.9285") == "✓ Correct."
    expect(page.locator("#score")).to_have_text("")


def test_the_page_works_where_storage_is_blocked(open_page: Opener, lecture: Path) -> None:
    page = open_page(lecture, "Object.defineProperty(window, 'localStorage', {get() { throw new Error('blocked') }})")
    assert answer(page, "1b.r_squared", "0.9285") == "✓ Correct."
    expect(page.locator("#score")).to_have_text("Right first time: 1 of 1")
    expect(page.locator("#not-saved")).to_be_visible()


@pytest.mark.parametrize("stored", ["'{'", "JSON.stringify({id: DATA.id, topic: 9, fit: 3})"])
def test_damaged_storage_is_passed_over(page: Page, stored: str) -> None:
    page.evaluate(f"for (const what of ['place', 'progress']) localStorage.setItem(store.name(what), {stored})")
    page.reload()
    assert answer(page, "1b.r_squared", "0.9285") == "✓ Correct."


def test_another_one_goes_through_the_whole_pool(page: Page) -> None:
    page.get_by_label("Topic").select_option("1")
    expect(page.locator("[data-question=correlation]")).to_be_visible()
    seen = set()
    for _ in range(3):
        variant = page.inner_text("#variant")
        seen.add(page.input_value("#rows"))
        page.get_by_role("button", name="Another one").last.click()
        expect(page.locator("#variant")).not_to_have_text(variant)
    assert len(seen) == 3


def test_a_weak_topic_is_mixed_in_more_often(page: Page) -> None:
    page.evaluate("for (let i = 0; i < 5; i++) recordOutcome('correlation', false)")
    assert 600 < sum(page.evaluate("Array.from({length: 1000}, weakTopic)")) < 1000


def test_the_data_can_be_copied_and_a_large_sample_downloaded(open_page: Opener, lecture: Path) -> None:
    page = open_page(lecture, permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy the data").click()
    expect(page.locator("#copied")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()").splitlines()[:2] == ["x\ty", "140\t14.1"]
    page.get_by_label("Topic").select_option("1")
    with page.expect_download() as download:
        page.get_by_role("link", name="data.csv").click()
    assert [line.count(",") for line in download.value.path().read_text().splitlines()] == [1] * 81


def test_without_a_clipboard_the_data_are_shown_selected(open_page: Opener, lecture: Path) -> None:
    page = open_page(lecture, "delete Navigator.prototype.clipboard")
    page.get_by_role("button", name="Copy the data").click()
    expect(page.locator("#rows")).to_be_focused()


def test_an_instructors_text_stays_text(page: Page) -> None:
    assert page.title() == f"Practice: {HOSTILE}"
    assert page.inner_text("h1") == page.locator(".givens p").first.inner_text() == HOSTILE
    assert page.locator("option").nth(1).text_content() == f"2. {HOSTILE}"


@pytest.mark.parametrize("language", language_codes())
def test_no_axe_violation_and_no_sideways_scrolling(open_page: Opener, tmp_path: Path, language: str) -> None:
    width, scheme, name = {"el": (360, "dark", "tests"), "da": (360, "light", "ideas")}.get(
        language, (1200, "light", "ellipses")
    )
    exam = exam_of_topics(find_topics(name), load_language(language), Random(1))
    (path := tmp_path / "practice.html").write_text(build_page(exam, 1).html, encoding="utf-8")
    page = open_page(path, viewport={"width": width, "height": 740}, color_scheme=scheme)
    for button in ("check", "hint", "hint", "hint"):
        page.locator(f"[data-do={button}]").evaluate_all("buttons => buttons.forEach(button => button.click())")
    for field in page.locator("[type=text]").all()[:1]:
        field.fill("123456")
        field.press("Enter")
    for summary in page.locator("summary").all():
        summary.click()
    assert page.get_attribute("html", "lang") == language
    results = Axe().run(page, options=WCAG)
    assert results.violations_count == 0, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") == width
