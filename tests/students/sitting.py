"""Has simulated students sit a key's variants, marks their papers with fitsheet, and counts what happened."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from random import Random

from fitsheet.marking.key import Key, Part, Variant
from fitsheet.marking.marks import Mark
from fitsheet.marking.verdicts import mark_papers
from students import bivariate, regression
from students.habits import Habits, by_rule, decimals_only, some_habits
from students.page import Page

FIXED_TOLERANCE = 0.01
_WORDS = {"reject": ["reject", "Reject H0"], "retain": ["retain", "do not reject", "fail to reject H0"]}
_SLIPS: tuple[Callable[[float, Random], float], ...] = (
    lambda value, rng: value * rng.uniform(0.6, 0.95),
    lambda value, rng: value * rng.uniform(1.02, 1.2),
    lambda value, _: value / 10,
    lambda value, _: -value,
)


@dataclass
class Paper:
    variant: Variant
    habits: Habits
    answers: dict[str, float | str] = field(default_factory=dict)
    # The part or box that was got wrong on purpose, and with which named mistake.
    at: str = ""
    mistake: str = ""
    impossible: bool = False

    def typed(self, rng: Random) -> dict[str, str]:
        return {
            box: rng.choice(_WORDS.get(value, [value]))
            if isinstance(value, str)
            else self.habits.typist(f"{Decimal(repr(value)):f}")
            for box, value in self.answers.items()
        }

    def within_tolerance(self, mark: Mark) -> bool:
        given, right = self.answers.get(mark.box.id), mark.box.value
        if given is None or isinstance(given, str):
            return given == right
        return abs((abs(given) if mark.box.name == "critical" else given) - right) <= FIXED_TOLERANCE


@dataclass
class Findings:
    """Counts of papers by what happened to them, and the first few cases of each."""

    counts: Counter[str] = field(default_factory=Counter)
    cases: dict[str, list[str]] = field(default_factory=dict)
    # The question and mistake of each paper.
    covered: Counter[tuple[str, str]] = field(default_factory=Counter)

    def note(self, event: str, paper: Paper, marks: Sequence[Mark]) -> None:
        if marks:
            self.counts[event] += 1
            if len(cases := self.cases.setdefault(event, [])) < 5:
                mark, box = marks[0], marks[0].box
                cases.append(
                    f"variant {paper.variant.id} {paper.mistake} {box.id}: typed {mark.typed} for {box.value} "
                    f"in {box.accept[:1]}, marked {mark.verdict} {mark.mistake}"
                )

    def add(self, other: "Findings") -> None:
        self.counts += other.counts
        self.covered += other.covered
        for event, cases in other.cases.items():
            self.cases.setdefault(event, []).extend(cases)

    def share(self, event: str) -> float:
        return self.counts[event] / self.counts["papers"]


def _page(paper: Paper, rng: Random) -> Page:
    exercise = paper.variant.exercises[0]
    return Page(exercise.x, exercise.y, exercise.stated, paper.habits, rng)


def _work(page: Page, part: Part) -> dict[str, float | str]:
    name = part.question.replace("-", "_")
    settings = {
        setting: page.number(value) if isinstance(value, float) else value
        for setting, value in part.given.items()
        if setting != "outcome"
    }
    page.boxes, page.temptations = {}, {}
    try:
        (getattr(regression, name, None) or getattr(bivariate, name))(page, **settings)
    except (ValueError, ZeroDivisionError):
        # The root of a negative number, say. The student leaves the rest of the part blank.
        page.impossible = True
    return {f"{part.id}.{box}": value for box, value in page.boxes.items()}


def sit(variant: Variant, habits: Habits, rng: Random, **slips: Callable[[float], float]) -> Paper:
    paper = Paper(variant, habits)
    page = _page(paper, rng)
    page.slips = slips
    return _fill_in(paper, page)


def _fill_in(paper: Paper, page: Page) -> Paper:
    for part in paper.variant.exercises[0].parts:
        paper.answers |= _work(page, part)
    paper.impossible = page.impossible
    return paper


def _marked(key: Key, papers: list[Paper], rng: Random) -> Iterator[tuple[Paper, list[Mark]]]:
    return zip(papers, mark_papers(key, [(paper.variant, paper.typed(rng)) for paper in papers]), strict=True)


def _lost(marks: Sequence[Mark]) -> list[Mark]:
    return [mark for mark in marks if mark.points < mark.box.points]


def _rule_abiding(variant: Variant, rng: Random) -> Habits:
    return some_habits(rng, by_rule(variant.exercises[0].decimals + rng.choice((0, 0, 0, 1))))


def right_method(key: Key, rng: Random, decimals: int | None = None, *, every_operation: bool = False) -> Findings:
    """Students who follow the sheet's rule or, given `decimals`, keep just so many whatever the sheet says."""
    papers = []
    for variant in key.variants:
        careless = decimals and some_habits(rng, decimals_only(decimals), every_operation=every_operation)
        papers.append(sit(variant, careless or _rule_abiding(variant, rng), rng))
    found = Findings(Counter(papers=len(papers)))
    for paper, marks in _marked(key, papers, rng):
        found.note("docked", paper, _lost(marks))
        found.note("outside accept", paper, [mark for mark in marks if mark.verdict != "correct"])
        found.note("docked by tolerance", paper, [mark for mark in marks if not paper.within_tolerance(mark)])
    return found


def _mistaken_papers(variant: Variant, habits: Habits, rng: Random) -> Iterator[Paper]:
    """For each mistake of each part, a paper that is right up to that part and ends there."""
    right = Paper(variant, habits)
    page = _page(right, rng)
    for part in variant.exercises[0].parts:
        before = page.making("")
        answers = _work(page, part)
        for mistake in page.temptations:
            if not (wrong := before.making(mistake)).impossible and (own := _work(wrong, part)):
                yield Paper(variant, habits, right.answers | own, part.id, mistake)
        right.answers |= answers


def named_mistakes(key: Key, rng: Random, most: int = 1000, unavoidable: Collection[str] = ()) -> Findings:
    """Up to `most` mistakes on each variant. Half of the variants are worked exactly, and half by the rule."""
    papers = []
    for number, variant in enumerate(key.variants):
        habits = _rule_abiding(variant, rng) if number % 2 else Habits()
        possible = [paper for paper in _mistaken_papers(variant, habits, rng) if paper.mistake not in unavoidable]
        papers += rng.sample(possible, min(most, len(possible)))
    found = Findings(Counter(papers=len(papers)))
    for paper, every_mark in _marked(key, papers, rng):
        marks = [mark for mark in every_mark if mark.box.id.startswith(f"{paper.at}.")]
        question = next(part.question for part in paper.variant.exercises[0].parts if part.id == paper.at)
        found.covered[question, paper.mistake] += 1
        found.note("full marks", paper, [] if _lost(marks) else marks)
        found.note("not told", paper, [] if any(m.mistake == paper.mistake for m in marks) else _lost(marks) or marks)
        found.note("full marks by tolerance", paper, marks if all(map(paper.within_tolerance, marks)) else [])
    return found


def slip_in_b1(key: Key, rng: Random) -> Findings:
    """Students who get b1 wrong and work the rest correctly from it."""
    papers = [
        sit(variant, _rule_abiding(variant, rng), rng, b1=lambda value: rng.choice(_SLIPS)(value, rng))
        for variant in key.variants
        if variant.exercises[0].parts[0].question == "fit"
    ]
    possible = [paper for paper in papers if not paper.impossible]
    found = Findings(Counter(papers=len(possible), impossible=len(papers) - len(possible)))
    for paper, (b1, *rest) in _marked(key, possible, rng):
        found.note("b1 kept", paper, [] if _lost([b1]) else [b1])
        found.note("more lost", paper, _lost([b1, *rest])[1:])
        found.note("more lost by tolerance", paper, [mark for mark in rest if not paper.within_tolerance(mark)])
    return found


def slip_in_a_sum(key: Key, rng: Random, name: str) -> Findings:
    """Students who get "sxx" or "sxy" wrong, and work b1 and all the rest correctly from it."""
    papers = []
    for variant in key.variants:
        exercise = variant.exercises[0]
        if exercise.parts[0].question == "fit" and exercise.x and "se_b1" not in exercise.stated:
            page = _page(paper := Paper(variant, _rule_abiding(variant, rng)), rng)
            page.hidden_slips = {name: lambda value: value * rng.choice((rng.uniform(0.7, 0.9), rng.uniform(1.1, 1.5)))}
            page.recall("b1", lambda page=page: page.sxy / page.sxx)
            if not _fill_in(paper, page).impossible:
                papers.append(paper)
    found = Findings(Counter(papers=len(papers)))
    for paper, marks in _marked(key, papers, rng):
        found.note("more lost", paper, _lost(marks)[1:])
        found.note("more lost by tolerance", paper, [mark for mark in marks if not paper.within_tolerance(mark)][1:])
    return found


def wrong_numbers(key: Key, rng: Random, *, guessing: bool = False) -> Findings:
    """One box of a right paper is 10% off or, when `guessing`, every box is between a third and three times right."""
    papers = [sit(variant, Habits(answer=by_rule(variant.exercises[0].decimals)), rng) for variant in key.variants]
    spoilt = []
    for paper in papers:
        numeric = [box for box, value in paper.answers.items() if value and not isinstance(value, str)]
        spoilt.append(numeric if guessing else [rng.choice(numeric)])
        for box in spoilt[-1]:
            factor = rng.uniform(1.1, 3) ** rng.choice((-1, 1)) if guessing else rng.choice((0.9, 1.1))
            paper.answers[box] = paper.habits.answer(paper.answers[box] * factor)
    # Here a "paper" is one wrong answer.
    found = Findings(Counter(papers=sum(map(len, spoilt))))
    for (paper, marks), boxes in zip(_marked(key, papers, rng), spoilt, strict=True):
        for mark in (mark for mark in marks if mark.box.id in boxes):
            found.note("credited", paper, [mark] if mark.points else [])
            found.note("credited by tolerance", paper, [mark] if paper.within_tolerance(mark) else [])
    return found
