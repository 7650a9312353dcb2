"""File names for students' ids."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³])(\..*)?", re.IGNORECASE)
_MOST_BYTES = 150


def file_stems(ids: Iterable[str]) -> dict[str, str]:
    """For each id a name as like it as is safe. Names that some file system would confuse get a digest."""
    names = {id: _safe(id) for id in ids}
    uses = Counter(map(_as_compared, names.values()))
    return {
        id: name if uses[compared := _as_compared(name)] == 1 or id == compared else f"{name}+{_digest(id)}"
        for id, name in names.items()
    }


def _safe(id: str) -> str:
    short = re.sub(r"[^\w.@-]+", "_", id).encode()[:_MOST_BYTES].decode(errors="ignore")
    name = short.lstrip("._@-").rstrip("._") or "id"
    return f"_{name}" if _WINDOWS_DEVICE.fullmatch(name) else name


def _as_compared(name: str) -> str:
    return unicodedata.normalize("NFKD", name).upper().casefold()


def _digest(id: str) -> str:
    return hashlib.sha256(id.encode(errors="surrogatepass")).hexdigest()[:16]
