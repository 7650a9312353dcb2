"""Has the simulated students of the tests sit 10,000 variants, and prints Markdown tables of how they were marked."""

import argparse
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from students import exams, sitting

# The students, what is counted, and what it is called.
ROWS = (
    ("rule", "docked", "follow the sheet's rule", "lose a mark"),
    ("four", "docked", "keep 4 decimals", "lose a mark"),
    ("three", "docked", "keep 3 decimals", "lose a mark"),
    ("three throughout", "docked", "keep 3 decimals, half of them after every key press", "lose a mark"),
    ("mistake", "full marks", "make a named mistake", "earn the part's full marks"),
    ("mistake", "not told", "make a named mistake", "are not told which"),
    ("slip", "more lost", "slip in b1 and work on from it", "lose more than one box"),
    ("slip", "b1 kept", "slip in b1 and work on from it", "keep the mark for b1"),
    ("sxx", "more lost", "slip in Sxx and work on from it", "lose more than one box"),
    ("sxy", "more lost", "slip in Sxy and work on from it", "lose more than one box"),
    ("off", "credited", "write one answer 10% off", "keep its mark"),
    ("guess", "credited", "guess each box, 1.1 to 3 times off", "earn that box"),
)


def sit_all(place, variants, seed, *, careless=False):
    key, rng = exams.key_for(exams.catalogue()[place], variants, seed), Random(seed)
    found = {
        "rule": sitting.right_method(key, rng),
        "mistake": sitting.named_mistakes(key, rng, 6, exams.unavoidable(*place)),
        "slip": sitting.slip_in_b1(key, rng),
        "off": sitting.wrong_numbers(key, rng),
        "guess": sitting.wrong_numbers(key, rng, guessing=True),
        **{name: sitting.slip_in_a_sum(key, Random(seed), name) for name in ("sxx", "sxy")},
    }
    if careless:
        found["four"], found["three"] = (sitting.right_method(key, rng, decimals) for decimals in (4, 3))
        found["three throughout"] = sitting.right_method(key, rng, 3, every_operation=True)
    return found


def report(title, results):
    totals = defaultdict(sitting.Findings)
    for found in results:
        for students, findings in found.items():
            totals[students].add(findings)
    print(f"\n{title}\n\n| students who | and | cases | fitsheet | tolerance 0.01 |\n|---|---|--:|--:|--:|")
    for students, event, who, what in ROWS:
        if found := totals.get(students):
            plain = f"{event} by tolerance"
            compared = "" if event in ("not told", "b1 kept") else f"{found.share(plain):.2%}"
            ours = f"{found.share(event):.2%}" if found.counts[event] else "0"
            print(f"| {who} | {what} | {found.counts['papers']:,} | {ours} | {compared} |")
    for students, event, *_ in ROWS[:1] + ROWS[4:5] + ROWS[6:7]:
        print(*totals[students].cases.get(event, ()), sep="\n", file=sys.stderr)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variants", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args()
    places = list(exams.catalogue())
    each = -(-options.variants // len(places))
    with ProcessPoolExecutor() as pool:
        benchmark = pool.submit(sit_all, ("benchmark", (0, 0)), options.variants, options.seed, careless=True)
        catalogue = pool.map(partial(sit_all, variants=each, seed=options.seed), places)
        report(f"The catalogue: {len(places)} exercises, {each * len(places):,} variants", catalogue)
        report(f"The benchmark exam's first exercise: {options.variants:,} variants", [benchmark.result()])


if __name__ == "__main__":
    main()
