"""Every language says all that English does, and every question can be worded in it."""

import re
from pathlib import Path

import pytest

import fitsheet.questions  # noqa: F401 (fills the catalogue)
from fitsheet.exam.keys import feedback_of
from fitsheet.exam.loading import exam_from
from fitsheet.exam.variants import draw_variants, numbered
from fitsheet.locales import language_codes, load_language
from fitsheet.marking.typed import read_choice
from fitsheet.questions.model import CATALOGUE, Choice
from fitsheet.sheets.paper import Paper
from fitsheet.text import Emphasis, Math, plain

# Other tests register questions that carry their own wording.
QUESTIONS = {id: question for id, question in CATALOGUE.items() if question.prompt is None}
TRANSLATIONS = [code for code in language_codes() if code != "en"]
FIELD = re.compile(r"\{\{ ?([A-Za-z]\w*) ?\}\}")


def flattened(table, prefix=""):
    for name, entry in table.items():
        if isinstance(entry, dict):
            yield from flattened(entry, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", entry


def messages(code):
    """By dotted key. The scenarios' English is in their own files, and they have their own test."""
    return {key: entry for key, entry in flattened(load_language(code).messages) if not key.startswith("scenarios.")}


def texts(code):
    return {key: entry for key, entry in messages(code).items() if isinstance(entry, str)}


def words_of(markup):
    return re.findall(r"[A-Za-z]{2,}", re.sub(r"\$[^$]*\$", " ", FIELD.sub(" ", markup)))


def test_the_three_languages_are_there():
    assert {"en", "el", "da"} <= set(language_codes())


@pytest.mark.parametrize("code", TRANSLATIONS)
def test_a_language_has_exactly_the_messages_of_english(code):
    english, other = messages("en"), messages(code)
    assert sorted(english.keys() - other.keys()) == [], "missing"
    assert sorted(other.keys() - english.keys()) == [], "not in English"
    assert [
        key for key in english if (type(english[key]), not english[key]) != (type(other[key]), not other[key])
    ] == []


@pytest.mark.parametrize("code", TRANSLATIONS)
def test_a_translation_has_the_same_fields(code):
    english, other = texts("en"), texts(code)
    assert [key for key in other if set(FIELD.findall(other[key])) != set(FIELD.findall(english.get(key, "")))] == []


@pytest.mark.parametrize("code", TRANSLATIONS)
def test_no_sentence_is_left_in_english(code):
    english = texts("en")
    assert [key for key, text in texts(code).items() if text == english.get(key) and len(words_of(text)) > 2] == []


@pytest.mark.parametrize("code", [code for code in language_codes() if load_language(code).mark == ","])
def test_a_decimal_comma_is_never_mistaken_for_a_separator(code):
    # The platforms' own messages tell the student to type a point.
    found = {key: text for key, text in texts(code).items() if not key.startswith(("platforms.", "practice."))}
    assert [key for key, text in found.items() if re.search(r"\d\.\d", text)] == []
    assert found["sheet.list_separator"] == "; "
    assert all("}}; {{" in found[key] for key in ("terms.point", "terms.limits"))


@pytest.mark.parametrize("code", language_codes())
def test_every_question_and_mistake_has_its_wording(code):
    language, missing = load_language(code), []
    for id, question in QUESTIONS.items():
        keys = [f"questions.{id}.{name}" for name in ("title", "prompt", "idea", "conclusion")]
        for box in question.under(list(question.cases)).boxes.values():
            if isinstance(box, Choice) and box.in_words:
                keys += [f"{table}.{option}" for table in ("words", "typed") for option in box.options]
            elif isinstance(box, Choice):
                wrong = box.options[1:] if box.quantity == "first_option" else box.options
                keys += [f"questions.{id}.options.{option}" for option in box.options]
                keys += [f"questions.{id}.feedback.{option}" for option in wrong]
        missing += [key for key in keys if not language.entry(key)]
        missing += [mistake for mistake, sentence in feedback_of(question, language).items() if not sentence]
    assert missing == []


def test_no_wording_is_left_over():
    english = load_language("en")
    assert english.messages["questions"].keys() == QUESTIONS.keys()
    assert set(english.messages["mistakes"]) <= {id for q in QUESTIONS.values() for id in feedback_of(q, english)}


def every_way_to_ask():
    """Each question as it stands, and then with the settings that change its wording."""
    sided = {"alternative": {"one_of": ["two-sided", "greater", "less"]}, "p_value": True}
    others = [
        *({"question": id, **sided} for id in ("slope-test", "independence-test")),
        {"question": "conditional", "y0": 130},
        {"question": "marginal-density", "y0": 130},
        {"question": "marginal-probability", "below": 60},
    ]
    ids = list(QUESTIONS)
    negative = ["fit", "correlation", "rho", "interpret-slope", "study-type"]
    uncorrelated = {"scenario": "dairy-cows", "model": {"rho": 0}, "ask": ["rho", "principal-components"]}
    return [
        *({"scenario": "blood-pressure", "ask": ask} for ask in (ids[:25], ids[25:], others)),
        {"scenario": "tool-wear", "show": "sums", "ask": negative},
        {"scenario": "study-hours", "show": "output", "ask": ["slope-interval"]},
        uncorrelated,
    ]


def loose_markup(text):
    """Dollars, stars and braces that the reader of the markup passed over."""
    for span in text:
        if isinstance(span, Emphasis):
            yield from loose_markup(span.text)
        elif not isinstance(span, Math):
            yield from re.findall(r"[$*\\{}]", span)


@pytest.mark.parametrize("code", language_codes())
def test_every_question_composes_with_no_empty_text(code):
    content = {"seed": 1, "language": code, "formulas": True, "tables": True, "exercise": every_way_to_ask()}
    exam = exam_from(content, Path("exam.toml"))
    assert exam.questions().keys() == QUESTIONS.keys()
    for variant in draw_variants(exam, numbered(6)):
        paper = Paper(exam, variant)
        assert paper.questions.blocks
        assert paper.marker.blocks
        for posed, worked in zip(paper.solutions.exercises, paper.solutions.solutions, strict=True):
            for part, solution in zip(posed.parts, worked.parts, strict=True):
                options = [option.text for box in part.boxes for option in box.options]
                labels = [box.label for box in part.boxes]
                for text in (part.prompt, solution.idea, solution.conclusion, *labels, *options):
                    assert plain(text).strip(), part.id
                    assert list(loose_markup(text)) == [], plain(text)


TYPED = {
    "en": {
        "reject": ["H0 is rejected", "significant"],
        "retain": ["fail to reject", "not significant", "accept H0"],
        "yes": ["inside"],
        "no": ["not inside", "No, outside"],
    },
    "el": {
        "reject": [
            "η Η₀ απορρίπτεται",
            "ΑΠΟΡΡΙΨΗ",
            "Δεν γίνεται δεκτή η Η0",
            "Απορρίπτουμε την Η0 και δεχόμαστε την Η1",
        ],
        "retain": [
            "Μη απόρριψη",
            "δε μπορούμε να απορρίψουμε τη μηδενική υπόθεση",
            "Δεν υπάρχουν αρκετά στοιχεία για να απορρίψουμε την Η0",
            "δεν ειναι στατιστικα σημαντικη",
            "αποδοχή",
        ],
        "yes": ["Ναι, είναι μέσα", "εντός της έλλειψης"],
        "no": ["οχι", "δεν βρίσκεται εντός", "δεν ανήκει στην έλλειψη", "Όχι, είναι έξω"],
    },
    "da": {
        "reject": ["Vi forkaster nulhypotesen", "afvises", "H0 kan ikke accepteres"],
        "retain": ["H0 forkastes ikke", "Vi kan ikke afvise H0", "ikke-signifikant", "Nulhypotesen opretholdes"],
        "yes": ["Ja, punktet ligger inden for ellipsen"],
        "no": ["uden for", "Nej, det ligger ikke inden for"],
    },
}


@pytest.mark.parametrize("code", language_codes())
@pytest.mark.parametrize("options", [("retain", "reject"), ("no", "yes")])
def test_typed_answers_are_understood(code, options):
    language = load_language(code)
    words = language.messages["typed"]
    phrases = {option: words[option] for option in options}
    for option in options:
        printed = language.say(f"words.{option}")
        for typed in (printed, *words[option], *TYPED.get(code, {}).get(option, ())):
            assert read_choice(typed, phrases, words["negations"]) == option, typed
