"""Numbers and choices as students type them. Nothing typed is evaluated, and a doubtful answer is not read at all.

The patterns use only what JavaScript also has; `tests/typed_cases.json` is the table of cases.
"""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from fitsheet.limits import MAX_ANSWER_CHARACTERS


@dataclass(frozen=True, slots=True)
class Reading:
    """One meaning of a typed number. `92.8 %` has the value 92.8."""

    value: float
    percent: bool = False


_LETTER = "a-zß-öø-ɏΐ-ώ"
LABEL = re.compile(rf"^(?:[{_LETTER}|][^=≈:]*[=≈:] ?)*(?:[=≈≃≅~]|approx\.?|about|ca\.?|cirka|περίπου)? ?")
_DIGITS = r"[.,]?[0-9](?:[0-9]|[.,' ](?=[0-9]))*"
NUMBER = re.compile(
    rf"(?:(-)|\+/?-|[+±])? ?[€$£]?({_DIGITS})[.,]?"
    r"(?:(?: ?e ?| ?[x×*·⋅] ?10 ?(?:\^|\*\*) ?)[({]?([+-]?[0-9]{1,3})[)}]?"
    rf"| ?/ ?({_DIGITS}))?"
    r" ?(%|percent|per cent|procent|pct|τοις εκατό)?(.*)"
)
_UNIT_WORD = rf"[{_LETTER}°€$£%]+\.?(?:\^-?[1-4]|[23]|-[12])?"
UNIT = re.compile(rf" ?[(\[]?(?:/ ?)?{_UNIT_WORD}(?:(?: ?[/·⋅*] ?(?:10+ ?)?| ){_UNIT_WORD}){{0,4}}[)\]]?")
# Words that look like a unit but hedge, change the value, or are what a spreadsheet made of `4/15`.
NOT_A_UNIT = re.compile(
    rf"(?:^|[^{_LETTER}])(?:or|to|and|not|eller|til|ή|έως|e|x|pi|π|sqrt|squared|minus|negative|thousand|tusind"
    r"|χιλιάδες|[mb]illion(?:s|er)?|mio|εκατ|εκατομμύρια|jan|feb|mar|apr|ma[yj]|jun|jul|aug|sep|o[ck]t|nov|dec"
    rf"|ιαν|φεβ|μαρ|απρ|μαϊ|ιουν|ιουλ|αυγ|σεπ|οκτ|νοε|δεκ)(?:$|[^{_LETTER}])"
)
DECIMAL = re.compile(r"[0-9]*[.,]?[0-9]+")
GROUPED = re.compile(r"([1-9][0-9]{0,2}([.,' ])[0-9]{3}(?:\2[0-9]{3})*)(?:(?!\2)[.,]([0-9]+))?")
MAX_EXPONENT = 300


def read_number(text: str) -> tuple[Reading, ...]:
    """Every meaning of a typed number, the likeliest first; none if it is unreadable.

    `1,234` and `1.234` have two each, because the marks swap roles between languages.
    """
    if len(text) > MAX_ANSWER_CHARACTERS:
        return ()
    text = _plain(text)
    if re.search(r"[<>!] ?=", text) or not (match := NUMBER.fullmatch(LABEL.sub("", text))):
        return ()
    minus, digits, exponent, divisor, percent, unit = match.groups()
    if unit and (not UNIT.fullmatch(unit) or NOT_A_UNIT.search(unit)):
        return ()
    if abs(int(exponent or 0)) > MAX_EXPONENT:
        return ()
    tops = [float(f"{top}e{exponent}") for top in _spellings(digits)[:1]] if exponent else _values(digits)
    values = [top / bottom for top in tops for bottom in _values(divisor or "1") if bottom]
    sign = -1 if minus else 1
    return tuple(Reading(sign * value, bool(percent)) for value in dict.fromkeys(values) if math.isfinite(value))


def read_bracket(text: str) -> tuple[float, float] | None:
    """The bounds of `0.01 < p < 0.025`, `p < 0.005` or `> 0.1`."""
    first, *rest = re.split(" ?([<>≤≥])=? ?", _plain(text[: MAX_ANSWER_CHARACTERS + 1]))
    signs, sides = rest[::2], [first, *rest[1::2]]
    numbers = [
        found[0].value / (100 if found[0].percent else 1) if found else None for found in map(read_number, sides)
    ]
    rising = {sign in "<≤" for sign in signs}
    if len(rising) != 1 or numbers.count(None) != 1 or len(text) > MAX_ANSWER_CHARACTERS:
        return None
    ordered = numbers if True in rising else numbers[::-1]
    at = ordered.index(None)
    (low,), (high,) = ordered[:at][-1:] or [0.0], ordered[at + 1 :][:1] or [1.0]
    return (low, high) if low is not None and high is not None and 0 <= low < high <= 1 else None


def _plain(text: str) -> str:
    # Normalising alone would turn 2² into 22 and 1½ into 11/2.
    text = re.sub("[⁺⁻]?[⁰¹²³⁴-⁹]+", r"^\g<0>", text)
    text = unicodedata.normalize("NFKC", re.sub("[¼-¾⅐-⅞]", r" \g<0>", text)).lower()
    text = re.sub("[\u0300-\u036f\u200b-\u200f\u202a-\u202e\u2060\ufeff]", "", text)
    text = re.sub("[−‐‒–—]", "-", text).replace("⁄", "/").replace("’", "'")
    return " ".join(text.split()).rstrip(".; ")


def _spellings(digits: str) -> list[str]:
    spellings = [digits.replace(",", ".")] if DECIMAL.fullmatch(digits) else []
    if grouped := GROUPED.fullmatch(digits):
        spellings.append(re.sub("[^0-9]", "", grouped[1]) + "." + (grouped[3] or "0"))
    return spellings


def _values(digits: str) -> list[float]:
    return [float(spelling) for spelling in _spellings(digits)]


# The word lists are spelled as `_words` leaves them: lower case, without accents or apostrophes.
def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_NEGATIONS = _set(
    "not no non never cannot cant dont doesnt didnt isnt wont wouldnt shouldnt couldnt fail fails failed failing"
    " failure unable without insufficient δεν δε μη μην οχι χωρισ αποτυγχανουμε αδυνατουμε ikke ej nej ingen uden"
)
_NULL = _set("h0 null μηδενικη nulhypotesen nulhypotese")
_ALTERNATIVE = _set("h1 ha alternative alternate εναλλακτικη εναλλακτικησ alternativ alternativet modhypotesen")
# What may stand between a negation and the word that it negates.
_FILLERS = _NULL | _set(
    "to be been is we i can the a it at have has there enough sufficient strong evidence reason grounds able possible"
    " do does statistically hypothesis level να η την τη το σε στο ειναι μπορω μπορουμε μπορει εχουμε υπαρχει υπαρχουν"
    " στατιστικα επαρκη επαρκεισ αρκετα στοιχεια ενδειξεισ υποθεση επιπεδο vi jeg kan er der den pa ved nok grund"
    " grundlag evidens for til tilstrækkelig statistisk hypotesen niveau blive"
)
_BREAKS = _set(
    ", ; . : ! ? ( ) = < > and so because since as but therefore thus hence favour favor"
    " και αρα επειδη γιατι αφου αλλα επομενωσ οποτε υπερ og sa fordi da men derfor fordel"
)
_DOUBTS = _set(
    "or nor neither if unless whether maybe perhaps unsure sure idea clue know almost hardly false wrong"
    " ουτε ισωσ αν ξερω λαθοσ eller hverken hvis maske forkert"
)
_LETTER_ANSWER = re.compile(
    r"(?:(?:option|answer|choice|επιλογη|απαντηση|svar|valg):? )?[(\[]?([a-zαβε])(?:[)\].:]+(?: (.*))?)?"
)


@dataclass(frozen=True, slots=True)
class _Said:
    """An option's phrase, found among the words."""

    value: str
    first_word: str


_Word = str | _Said


def read_choice(text: str, options: Mapping[str, Sequence[str]], negations: Sequence[str] = ()) -> str | None:
    """The option that a typed answer names, or None. `options` maps each value to the phrases that mean it.

    `negations` adds to the common English, Greek and Danish ones. A negation picks the other of two options.
    """
    if len(text) > MAX_ANSWER_CHARACTERS:
        return None
    folded = _fold(text)
    exact = {value for value, phrases in options.items() if folded in map(_fold, phrases)}
    if folded and len(exact) == 1:
        return exact.pop()
    if letter := _letter(folded):
        lettered = [value for value, phrases in options.items() if letter in map(_fold, phrases)]
        if len(lettered) == 1:
            return lettered[0]
    words = _find_phrases(_words(text), options)
    if _DOUBTS.intersection(words):
        return None
    denials = _NEGATIONS | {word for negation in negations for word in _words(negation) if word not in _FILLERS}
    return _decide(_clauses(words), list(options), denials)


@lru_cache(maxsize=4096)
def _fold(text: str) -> str:
    bare = re.sub("[\u0300-\u036f'’`]", "", unicodedata.normalize("NFKD", text.replace("´", "")))
    return " ".join(bare.lower().replace("ς", "σ").replace("−", "-").split())


@lru_cache(maxsize=4096)
def _words(text: str) -> tuple[str, ...]:
    text = re.sub(rf"(^|[^{_LETTER}])[hη](?:[ _-]?([01])|[oο])(?![0-9{_LETTER}])", r"\1h\2", _fold(text))
    found = re.findall(rf"[{_LETTER}][0-9{_LETTER}]*|-?[0-9]+(?:[.,][0-9]+)?|[,;.:!?()=<>]", text)
    return tuple("h0" if word == "h" else word for word in found)


def _letter(folded: str) -> str | None:
    """The letter of `b`, `(b)` or `B) 0.27`, unless another letter follows it."""
    match = _LETTER_ANSWER.fullmatch(folded)
    if not match or re.search(f"[{_LETTER}]", match[2] or ""):
        return None
    return match[1].translate(str.maketrans("αβε", "abe"))


def _find_phrases(words: tuple[str, ...], options: Mapping[str, Sequence[str]]) -> list[_Word]:
    # A single letter inside a sentence is a word, not an answer.
    phrases = [(_words(phrase), value) for value in options for phrase in options[value] if len(phrase) > 1]
    phrases.sort(key=lambda pair: -len(pair[0]))
    found: list[_Word] = []
    at = 0
    while at < len(words):
        hit = next((pair for pair in phrases if pair[0] and words[at : at + len(pair[0])] == pair[0]), None)
        found.append(_Said(hit[1], words[at]) if hit else words[at])
        at += len(hit[0]) if hit else 1
    return found


def _clauses(words: list[_Word]) -> list[list[_Word]]:
    clauses: list[list[_Word]] = [[]]
    for word in words:
        if word in _BREAKS:
            clauses.append([])
        else:
            clauses[-1].append(word)
    return clauses


def _decide(clauses: list[list[_Word]], values: list[str], negations: frozenset[str]) -> str | None:
    """The value on which all clauses agree."""
    other = dict(zip(values, reversed(values), strict=True)) if len(values) == 2 else {}
    meanings: set[str | None] = set()
    dangling = negated = names_null = names_alternative = False
    for clause in clauses:
        null, alternative = bool(_NULL.intersection(clause)), bool(_ALTERNATIVE.intersection(clause))
        names_alternative |= alternative
        kept = [word for word in clause if isinstance(word, _Said) or _carries_meaning(word, negations)]
        shape = "".join("S" if isinstance(word, _Said) else "N" if word in negations else "w" for word in kept)
        if "S" not in shape:
            dangling |= shape.endswith("N")
            continue
        # Danish negates after the verb; elsewhere a negation must lead straight to a phrase.
        shape = re.sub(r"^(w*)SN$", r"\1NS", shape)
        if re.search("N(?!S)", shape) or (null and alternative):
            return None
        said = [word for word in kept if isinstance(word, _Said)]
        for phrase, form in zip(said, re.findall("N?S", shape), strict=True):
            meanings.add(other.get(phrase.value) if (form == "NS") != alternative else phrase.value)
            negated |= form == "NS" or phrase.first_word in negations
        names_null |= null
    if len(meanings) != 1 or (dangling and not negated) or (names_alternative and not names_null):
        return None
    return meanings.pop()


def _carries_meaning(word: str, negations: frozenset[str]) -> bool:
    return word in negations or not (word in _FILLERS or word[-1].isdigit())
