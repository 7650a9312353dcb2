"""The built-in scenarios: each TOML file here is an exercise, in English. The language files translate them."""

from pathlib import Path


def scenario_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}
