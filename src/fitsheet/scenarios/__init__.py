"""The built-in scenarios: each TOML file here is an exercise, in English. The language files translate them."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


def scenario_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}


@cache
def read_scenario(name: str) -> dict[str, Any]:
    return tomllib.loads(scenario_files()[name].read_text(encoding="utf-8"))
