import os
from dataclasses import dataclass, field

from . import _native


@dataclass(frozen=True)
class Page:
    """The viewer, as one self-contained HTML page. A notebook shows it inline."""

    html: str = field(repr=False)
    height: int = 600

    def save(self, path: str | os.PathLike[str]) -> None:
        _native.write_file(os.fspath(path), self.html.encode())

    def _repr_html_(self) -> str:
        return _native.inline_page(self.html, self.height)
