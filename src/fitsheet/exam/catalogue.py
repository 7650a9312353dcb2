"""What the catalogue and the scenarios offer, in words."""

from dataclasses import dataclass

import fitsheet.questions  # noqa: F401 (fills the catalogue)
from fitsheet.exam.keys import title_of
from fitsheet.locales import load_language
from fitsheet.plugins import load_installed
from fitsheet.questions.model import CATALOGUE, Question, Setting
from fitsheet.scenarios import read_scenario, scenario_files


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    # Each with its default.
    settings: list[str]
    boxes: list[str]
    mistakes: list[str]


def _setting(setting: Setting) -> str:
    if setting.words:
        words = [f"[{word}]" if word == setting.default else word for word in setting.words]
        return f"{setting.name} = {'|'.join(words)}"
    return setting.name if callable(setting.default) else f"{setting.name} = {str(setting.default).lower()}"


def _entry(question: Question) -> Entry:
    everything = question.under(list(question.cases))
    return Entry(
        question.id,
        title_of(question, load_language("en")),
        [_setting(setting) for setting in question.all_settings().values()],
        [f"{name}1 ... {name}n" if question.per_point else name for name in everything.boxes],
        list(dict.fromkeys(mistake.id for mistake in everything.mistakes)),
    )


def question_entries() -> list[Entry]:
    load_installed()
    return [_entry(question) for question in CATALOGUE.values()]


def scenario_titles() -> dict[str, str]:
    return {name: read_scenario(name)["title"] for name in scenario_files()}


def catalogue_table() -> str:
    """The questions as a Markdown table."""
    rows = ["| id | question | settings | boxes | named mistakes |", "|---|---|---|---|---|"]
    for entry in question_entries():
        lists = (", ".join(f"`{item}`" for item in items) for items in (entry.settings, entry.boxes, entry.mistakes))
        cells = (cell.replace("|", "\\|") for cell in (f"`{entry.id}`", entry.title, *lists))
        rows.append(f"| {' | '.join(cells)} |")
    return "\n".join(rows)
