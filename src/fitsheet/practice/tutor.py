"""Practice in a terminal: one box at a time, marked at once."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from rich.console import Console
from rich.padding import Padding
from rich.rule import Rule
from rich.text import Text as RichText

from fitsheet.exam.keys import key_of
from fitsheet.exam.model import Exam
from fitsheet.exam.variants import Part, draw_variants
from fitsheet.locales import Language
from fitsheet.marking.key import Key
from fitsheet.marking.marks import Mark
from fitsheet.marking.verdicts import mark_papers
from fitsheet.practice.choosing import needs_picture
from fitsheet.practice.columns import printed_pairs
from fitsheet.practice.hints import Hint, ladders
from fitsheet.practice.progress import Progress
from fitsheet.practice.topics import Topic
from fitsheet.render.terminal import PLAIN, print_blocks, print_working
from fitsheet.sheets.document import AnswerBox, Heading, Paragraph, PosedPart, Table, WorkedPart
from fitsheet.sheets.paper import rule_text
from fitsheet.sheets.posing import pose
from fitsheet.sheets.wording import ExerciseWording
from fitsheet.sheets.working import work

ATTEMPTS = 3
# Each also goes by its word in the student's language. No option has one of these letters.
_COMMANDS = {"h": "hint", "?": "hint", "s": "skip", "q": "quit", "exit": "quit", "help": "help"}
_WORDS = ("hint", "skip", "data", "new", "quit")


class _NewExercise(Exception):
    """The student has had enough of this one."""


@dataclass
class _Paper:
    """The exercise in hand, and what has been typed into it."""

    key: Key
    wording: ExerciseWording
    ladders: dict[str, list[Hint]]
    answers: dict[str, str] = field(default_factory=dict)

    def mark(self, box: str, typed: str) -> Mark:
        marks = mark_papers(self.key, [(self.key.variants[0], {**self.answers, box: typed})])[0]
        return next(mark for mark in marks if mark.box.id == box)


def _console() -> Console:
    return Console(highlight=False, markup=False, emoji=False)


def _indented(text: str) -> Padding:
    return Padding(text, (0, 0, 0, 4), expand=False)


def print_topics(topics: Sequence[Topic], language: Language, progress: Progress) -> None:
    console = _console()
    for topic in topics:
        records = [progress.questions[id] for id in topic.questions if id in progress.questions]
        right, tried = sum(record.right for record in records), sum(record.tried for record in records)
        score = f" ({language.say('practice.score', right=right, tried=tried)})" if tried else ""
        console.print(RichText.assemble((topic.id, "bold"), f": {topic.title(language)}{score}"))
        console.print(_indented(", ".join(topic.questions)), style="dim")


class Tutor:
    def __init__(self, language: Language, progress: Progress) -> None:
        self.language, self.progress, self.console = language, progress, _console()
        self.outcomes: list[bool] = []
        self.commands = _COMMANDS | {
            word: name for name in _WORDS for word in (name, language.say(f"practice.commands.{name}"))
        }

    def run(self, exams: Iterable[Exam]) -> None:
        """Set a variant of each exam's one exercise, until the student quits."""
        if self.console.is_terminal:
            # Gives input() its arrow keys, and a backspace that knows Greek. Windows needs none.
            with suppress(ImportError):
                import readline  # noqa: F401
        with suppress(EOFError, KeyboardInterrupt):
            for number, exam in enumerate(exams, 1):
                if number == 1:
                    self._say("terminal.commands", "dim")
                with suppress(_NewExercise):
                    self._exercise(exam, number)
        self.console.print()
        if self.outcomes:
            self._say("score", right=sum(self.outcomes), tried=len(self.outcomes))

    def _say(self, key: str, style: str = "", **values: str | float) -> None:
        self.console.print(self.language.say(f"practice.{key}", **values), style=style)

    def _tell_notes(self) -> None:
        while self.progress.notes:
            self.console.print(f"Note: {self.progress.notes.pop(0)}", style="yellow")

    def _exercise(self, exam: Exam, number: int) -> None:
        (variant,) = draw_variants(exam, [str(number)], purpose="practice")
        wording = ExerciseWording(exercise := variant.exercises[0])
        posed, worked = pose(wording), work(wording, figure=False)
        paper = _Paper(key_of(exam, [variant]), wording, ladders(wording, worked))
        parts = [
            row
            for row in zip(exercise.parts, posed.parts, worked.parts, strict=True)
            if not needs_picture(row[0].key.question)
        ]
        if not parts:
            return
        self._tell_notes()
        self.console.print()
        title = exercise.setup.title or self.language.say("sheet.exercise", number=number)
        self.console.print(Rule(RichText(PLAIN.text(title), style="bold"), align="left", style="dim"))
        print_blocks(self.console, posed.blocks)
        if any(not box.options for _, part, _ in parts for box in part.boxes):
            self.console.print(PLAIN.text(rule_text(exam, wording.digits)), style="dim")
        for part, question, solution in parts:
            self._part(paper, part, question, solution)
        self.console.print()
        if self.commands.get(self._read(self.language.say("practice.terminal.next")).lower()) == "quit":
            raise EOFError

    def _part(self, paper: _Paper, part: Part, question: PosedPart, solution: WorkedPart) -> None:
        self.console.print()
        print_blocks(self.console, [Heading((f"({question.letter}) ", *question.prompt))])
        outcomes = [self._box(paper, box, last=box is question.boxes[-1]) for box in question.boxes]
        self.outcomes.append(right := all(outcomes))
        self.progress.record(part.key.question, right=right)
        self._tell_notes()
        self.console.print()
        if right:
            print_blocks(self.console, [Paragraph(solution.conclusion)])
        else:
            self._say("solution", "bold cyan")
            print_working(self.console, solution)
            chosen = (answer for box, answer in zip(question.boxes, solution.answers, strict=True) if box.options)
            print_blocks(self.console, map(Paragraph, chosen))

    def _box(self, paper: _Paper, box: AnswerBox, *, last: bool) -> bool:
        """Ask until the box is settled. True if the first attempt was right."""
        for option in box.options:
            self.console.print(_indented(f"{option.letter or self._word(option.value)}: {PLAIN.text(option.text)}"))
        attempts = min(ATTEMPTS, len(box.options) - 1) if box.options else ATTEMPTS
        result = paper.ladders[box.id][-1]
        for attempt, mark in enumerate(self._attempts(paper, box), 1):
            paper.answers[box.id] = mark.typed
            if mark.verdict in ("correct", "follow-through"):
                self._say("correct" if mark.verdict == "correct" else "terminal.follows", "green")
                print_blocks(self.console, result.blocks[-1:] if mark.verdict == "follow-through" else [])
                return attempt == 1
            self._say("wrong", "red")
            if mark.mistake in paper.key.feedback:
                self.console.print(PLAIN.text(paper.key.feedback[mark.mistake]))
            if attempt == attempts:
                # The part's solution follows its last box.
                if not last:
                    self._hint(result)
                break
            self._say("terminal.again", "dim", left=attempts - attempt)
        return False

    def _attempts(self, paper: _Paper, box: AnswerBox) -> Iterator[Mark]:
        """The readable answers, until the student skips the box or has been shown its result."""
        hints = list(paper.ladders[box.id])
        while hints:
            typed = self._read(f"{PLAIN.text(box.label)} >")
            command = self.commands.get(typed.lower() or "help")
            if command == "skip":
                return
            if command == "hint":
                self._hint(hints.pop(0))
            elif command:
                self._obey(command, paper)
            elif (mark := paper.mark(box.id, typed)).verdict in ("unreadable", "blank"):
                self._say("terminal.no_option" if box.options else "unreadable", "yellow")
            else:
                yield mark

    def _obey(self, command: str, paper: _Paper) -> None:
        if command == "quit":
            raise EOFError
        if command == "new":
            raise _NewExercise
        if command == "help":
            self._say("terminal.commands", "dim")
        elif rows := printed_pairs(paper.wording):
            print_blocks(self.console, [Table([["x", "y"], *rows], "rr")])
        else:
            print_blocks(self.console, pose(paper.wording).blocks)

    def _hint(self, hint: Hint) -> None:
        self._say(f"rungs.{hint.rung}", "bold cyan")
        print_blocks(self.console, hint.blocks)

    def _word(self, option: str) -> str:
        """What to type for an option in words."""
        return self.language.markup(f"practice.terminal.{option}") or option

    def _read(self, prompt: str) -> str:
        try:
            return input(f"{prompt} ").strip()
        except UnicodeDecodeError:
            return "\ufffd"
