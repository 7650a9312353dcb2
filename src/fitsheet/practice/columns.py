"""An exercise's observations, for pasting into a spreadsheet or a calculator."""

from fitsheet.sheets.givens import observations
from fitsheet.sheets.wording import ExerciseWording


def printed_pairs(wording: ExerciseWording) -> list[list[str]]:
    """With the language's decimal mark and a keyboard's minus. None unless the sheet prints the observations."""
    if wording.source.form != "table":
        return []
    pairs = zip(*observations(wording), strict=True)
    return [[numeral.digits.replace(".", wording.language.mark) for numeral in pair] for pair in pairs]
