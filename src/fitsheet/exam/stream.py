"""Random numbers that depend on nothing but their names, on every machine and in every release."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import shake_256

import numpy as np
from scipy.special import ndtri

from fitsheet.working.terms import Array


@dataclass(frozen=True)
class Stream:
    """A row for each name. The numbers are SHAKE-256 of the name and a label, which cannot be turned back."""

    names: Sequence[bytes]

    @classmethod
    def of(cls, purpose: str, seed: str, exercise: int, variants: Sequence[str]) -> "Stream":
        start = json.dumps([purpose, seed, exercise])
        return cls([(start + json.dumps(variant)).encode() for variant in variants])

    def attempts(self, rows: Array, numbers: Array) -> "Stream":
        return Stream(
            [b"%b#%d" % (self.names[row], number) for row, number in zip(rows.tolist(), numbers.tolist(), strict=True)]
        )

    def __len__(self) -> int:
        return len(self.names)

    def uniforms(self, label: str, count: int) -> Array:
        """Strictly between 0 and 1. Asking for more leaves the first ones as they were."""
        suffix = b"/" + label.encode()
        raw = b"".join([shake_256(name + suffix).digest(8 * count) for name in self.names])
        return np.asarray(((np.frombuffer(raw, "<u8") >> 12) + 0.5) / 2.0**52).reshape(len(self), count)

    def uniform(self, label: str) -> Array:
        return self.uniforms(label, 1)[:, 0]

    def normals(self, label: str, count: int) -> Array:
        return np.asarray(ndtri(self.uniforms(label, count)))

    def indices(self, label: str, choices: int) -> Array:
        return (self.uniform(label) * choices).astype(int) if choices > 1 else np.zeros(len(self), int)
