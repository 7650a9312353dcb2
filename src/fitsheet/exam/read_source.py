"""Reads an exercise's `model` or `data`, with its `n`, `x`, `y`, `show`, `tidy` and `study`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import ceil, inf, log10
from pathlib import Path
from typing import Any, cast

import numpy as np

from fitsheet.errors import DataError
from fitsheet.exam import fields
from fitsheet.exam.fields import Place, Span, one_among, required, span, table
from fitsheet.exam.populations import FixedPairs, GridX, LinearModel, ListedX, NormalModel, NormalX, Population
from fitsheet.exam.sources import LINE, Figures, Form, Parameters, Sample, Source, Variable, sample_figures
from fitsheet.limits import MAX_DRAWN_SAMPLE
from fitsheet.stats.results import checked_sample
from fitsheet.stats.sample import SUMS
from fitsheet.working.numerals import decimals_in
from fitsheet.working.planner import Planner, Scope
from fitsheet.working.terms import Array

_ANY, _POSITIVE = (-inf, inf), (0.0, inf)
_SPREADS = ("var_x", "var_y", "sd_x", "sd_y")
_SUMMARY = (*SUMS, "mean_x", "mean_y", "s_xx", "s_yy", "s_xy", *_SPREADS, "cov", "r")
_WITHIN = {"r": (-1.0, 1.0), "rho": (-1.0, 1.0)} | dict.fromkeys(
    (*_SPREADS, "sigma", "s_xx", "s_yy", "sum_xx", "sum_yy"), _POSITIVE
)
# Ways to say the same thing about a bivariate normal.
EQUIVALENTS = (("var_x", "sd_x"), ("var_y", "sd_y"), ("rho", "cov", "mean_xy"))


@dataclass(frozen=True)
class SourceReader:
    exercise: Mapping[str, Any]
    place: Place
    folder: Path
    # As the file gives them: `decimals` is None where it is left to the model.
    x: Variable
    y: Variable
    # The quantities that the boxes ask for, and whether any question needs a sample.
    asked: set[str]
    wants_sample: bool
    # What reading a data file has to say.
    notes: list[str]

    def read(self) -> Source:
        if one_among(self.exercise, ("model", "data"), self.place) == "data":
            source = self._data(self.exercise["data"], self.place / "data")
        else:
            source = self._model(self.exercise["model"], self.place / "model")
        if not isinstance(source, Sample) and (
            self.exercise.get("tidy") or self.exercise.get("show", "sums") != "sums"
        ):
            raise self.place.error(
                f"`show` and `tidy` need a sample, and this is {source.description}. Remove them, or give `n`."
            )
        tags, constants = source.tags, dict(source.constants)
        if "study" in self.exercise:
            study = fields.word(self.exercise["study"], ("controlled", "observational"), self.place / "study")
            tags = (*(tag for tag in tags if tag not in ("controlled", "observational")), study)
        if {"controlled", "observational"} & set(tags):
            constants["observed"] = float("observational" in tags)
        constants["x_resolution"] = 10.0 ** -(source.x.decimals if source.x.decimals is not None else 15)
        return replace(source, tags=tags, constants=constants)

    def _spans(self, raw: Mapping[str, Any], names: list[str], place: Place) -> dict[str, Span]:
        return {name: span(required(raw, name, place), place / name, _WITHIN.get(name, _ANY)) for name in names}

    def _n(self, raw: Any, place: Place, most: float = MAX_DRAWN_SAMPLE) -> Span:
        n = span(raw, place, whole=True)
        if n.least < 3 or n.most > most:
            raise place.error(
                f"n is {n.least if n.least < 3 else n.most:g}. It must be at least 3 and at most {most:,.0f}."
            )
        return n

    def _model(self, raw: Any, place: Place) -> Source:
        if not isinstance(raw, dict):
            raise place.error('expected a table, as in { type = "linear", beta0 = 1, beta1 = 2, sigma = 0.3 }.')
        kind = fields.word(required(raw, "type", place), ("linear", "bivariate-normal"), place / "type")
        return self._linear(raw, place) if kind == "linear" else self._bivariate(raw, place)

    def _linear(self, raw: Mapping[str, Any], place: Place) -> Source:
        line = self._spans(table(raw, ("type", "x", *LINE), place), list(LINE), place)
        design, size, decimals = self._design(raw["x"], place / "x") if "x" in raw else (None, None, None)
        if size and decimals and self.x.decimals is not None and self.x.decimals < decimals:
            raise (self.place / "x.decimals").error(f"the model's x has {decimals} decimals. Allow as many.")
        x, y = _with_decimals(self.x, decimals), _with_decimals(self.y, _decimals_for(line["sigma"].least))
        tags = ("observational" if isinstance(design, NormalX) else "controlled",) if design else ()
        if design is None and "n" in self.exercise:
            raise place.error("a sample needs x: a list, { from, to, step } or { mean, sd }. Add it, or remove `n`.")
        if design is None or not self.wants_sample or (size is None and "n" not in self.exercise):
            extent = (
                design.extent
                if design
                else (x.least if x.least > -inf else 1, x.most if x.most < inf else max(x.least, 0) + 10)
            )
            constants = dict(zip(("x_from", "x_to"), extent, strict=True))
            description = "a known line without a sample"
            return Figures(
                description=description,
                form="nothing",
                x=x,
                y=y,
                implied=LINE,
                spans=line,
                tags=tags,
                constants=constants,
            )
        n = self._n(self.exercise.get("n", size), self.place / "n")
        if size is not None and n.most > size:
            raise (self.place / "n").error(
                f"n is {n.most:g}, but the model has {size} values of x. Lower n, or give more."
            )
        return self._sample(LinearModel(line, design), n, x, y, tags)

    def _design(self, raw: Any, place: Place) -> tuple[ListedX | GridX | NormalX, int | None, int]:
        """How x comes about, how many values there are to choose from, and their decimals."""
        if isinstance(raw, list):
            if not 3 <= len(raw) <= MAX_DRAWN_SAMPLE:
                raise place.error(f"n is {len(raw)}. List at least 3 values and at most {MAX_DRAWN_SAMPLE:,}.")
            listed = ListedX(tuple(span(value, place) for value in raw))
            return listed, len(raw), max(value.decimals for value in listed.values)
        if {"mean", "sd"} & set(table(raw, ("from", "to", "step", "mean", "sd"), place)):
            table(raw, ("mean", "sd"), place)
            normal = NormalX(
                span(required(raw, "mean", place), place / "mean"),
                span(required(raw, "sd", place), place / "sd", _POSITIVE),
            )
            return normal, None, _decimals_for(normal.sd.least)
        start, end = self._spans(raw, ["from", "to"], place).values()
        grid = GridX(start, end, span(raw.get("step", 1), place / "step", _POSITIVE))
        if grid.least_size < 3:
            raise place.error(
                "the grid has fewer than 3 values. Put `to` further above `from`, or take a smaller step."
            )
        return grid, grid.least_size, max(grid.start.decimals, grid.step.decimals)

    def _bivariate(self, raw: Mapping[str, Any], place: Place) -> Source:
        table(raw, ("type", "mean_x", "mean_y", *(name for group in EQUIVALENTS for name in group)), place)
        spans = self._spans(raw, ["mean_x", "mean_y", *(one_among(raw, group, place) for group in EQUIVALENTS)], place)
        model = NormalModel({"r" if name == "rho" else name: value for name, value in spans.items()})
        x, y = (
            _with_decimals(
                variable,
                _decimals_for(spans[f"sd_{u}"].least if f"sd_{u}" in spans else spans[f"var_{u}"].least ** 0.5),
            )
            for u, variable in (("x", self.x), ("y", self.y))
        )
        if "n" in self.exercise:
            return self._sample(model, self._n(self.exercise["n"], self.place / "n"), x, y, ("observational",))
        *moments, dependence = model.parameters
        shown = next(name for name in (dependence, "cov", "r", "mean_xy") if name not in self.asked)
        uncorrelated = dependence != "mean_xy" and model.parameters[dependence] == Span((0.0,))
        tags = ("observational", f"{shown}-given", *(("uncorrelated",) if uncorrelated else ()))
        description = "a bivariate normal model without `n`"
        return Parameters(
            description=description, form="parameters", x=x, y=y, stated=(*moments, shown), model=model, tags=tags
        )

    def _data(self, raw: Any, place: Place) -> Source:
        table(raw, ("x", "y", "file", *_SUMMARY), place)
        if "n" in self.exercise or self.exercise.get("tidy"):
            raise self.place.error("`n` and `tidy` are for a model, and `data` is fixed. Remove them.")
        if not {"x", "y", "file"} & set(raw):
            return self._summary(raw, place)
        try:
            x, y, headings = self._pairs(table(raw, ("x", "y", "file"), place), place)
            about_x, about_y = (
                replace(v, name=v.name or name) for v, name in zip((self.x, self.y), headings, strict=True)
            )
            source = fixed_sample(x, y, about_x, about_y)
        except DataError as error:
            raise place.error(str(error)) from None
        if len(x) > MAX_DRAWN_SAMPLE:
            raise place.error(f"n is {len(x):,}. An exercise takes at most {MAX_DRAWN_SAMPLE:,} observations.")
        return self._sample(source.population, Span((len(x),)), source.x, source.y, source.tags)

    def _pairs(self, raw: Mapping[str, Any], place: Place) -> tuple[Array, Array, tuple[str, str]]:
        """The observations, and the headings of their columns."""
        if "file" not in raw:
            lists = [required(raw, name, place) for name in "xy"]
            if not all(isinstance(values, list) for values in lists):
                raise place.error("x and y must be lists of numbers, or the names of columns beside `file`.")
            x, y = (
                np.array([fields.number(value, place / name) for value in values])
                for name, values in zip("xy", lists, strict=True)
            )
            return x, y, ("", "")
        from fitsheet.tables.sample import read_sample

        if not all(isinstance(value, str) for value in raw.values()):
            raise place.error("`file` and the columns x and y must be text in quotes.")
        sample = read_sample(self.folder / raw["file"], raw.get("x"), raw.get("y"))
        self.notes.extend(f"{raw['file']}: {note}" for note in sample.notes)
        return sample.x, sample.y, (sample.x_name, sample.y_name)

    def _summary(self, raw: Mapping[str, Any], place: Place) -> Source:
        n = self._n(required(raw, "n", place), place / "n", 10**8)
        spans = self._spans(raw, [name for name in _SUMMARY if name in raw and name != "n"], place)
        for name in spans:
            if Scope(Planner(other for other in raw if other != name)).reaches(name):
                raise (place / name).error(
                    "it follows from the other figures, and could contradict them. Leave it out."
                )
        return Figures(
            description="these summary figures",
            form="sums",
            x=self.x,
            y=self.y,
            n=n,
            stated=("n", *spans),
            spans=spans,
            tags=("sample",),
        )

    def _sample(self, population: Population, n: Span, x: Variable, y: Variable, tags: tuple[str, ...]) -> Sample:
        form = cast(
            Form, fields.word(self.exercise.get("show", "table"), ("table", "sums", "output"), self.place / "show")
        )
        if form == "output" and {"b1", "se_b1"} <= self.asked:
            raise (self.place / "ask").error(
                'software output can blank "fit" or "standard-errors", but not both. Ask one of them.'
            )
        figures = sample_figures(form, self.asked)
        return Sample(
            description="software output" if form == "output" else "a sample",
            form=form,
            x=x,
            y=y,
            n=n,
            stated=figures["stated"],
            implied=figures["implied"] + (LINE if isinstance(population, LinearModel) else ()),
            measured=figures["measured"],
            tags=tuple(dict.fromkeys(("sample", *tags))),
            population=population,
            tidy=bool(self.exercise.get("tidy")),
        )


def fixed_sample(x: Array, y: Array, about_x: Variable, about_y: Variable) -> Sample:
    """A table of observations that are used as they are."""
    _, _, measured = checked_sample(x, y)
    return Sample(
        description="a sample",
        form="table",
        x=replace(about_x, decimals=_own_decimals(x, about_x)),
        y=replace(about_y, decimals=_own_decimals(y, about_y)),
        n=Span((len(x),)),
        tags=("sample",) if measured["s_xy"] else ("sample", "uncorrelated"),
        population=FixedPairs(x, y),
        **sample_figures("table", set()),  # type: ignore[arg-type]
    )


def _own_decimals(values: Array, variable: Variable) -> int | None:
    decimals = decimals_in(values)
    return decimals if decimals is None else max(decimals, variable.decimals or 0)


def _decimals_for(spread: float) -> int:
    """Enough that rounding is small beside the spread."""
    return min(max(0, ceil(-log10(spread / 5) - 1e-9)), 15)


def _with_decimals(variable: Variable, decimals: int | None) -> Variable:
    return variable if variable.decimals is not None else replace(variable, decimals=decimals)
