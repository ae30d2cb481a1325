"""The layering of docs/architecture.md."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FLOORS = [
    ["core"],
    ["filter", "spatial"],
    ["audit", "geometry", "pairs"],
    ["soft", "world"],
    ["motion"],
    ["arena"],
    ["io"],
]
FLOOR_OF = {part: floor for floor, parts in enumerate(FLOORS) for part in parts}
# Bans beyond the floors': shapes know no filters, and the audit no geometry.
STRANGERS = {"geometry": {"filter"}, "audit": {"spatial"}}


def includes(*folders):
    """Each #include under the folders, as the file and the name with its brackets or quotes."""
    found = [
        (path.relative_to(ROOT).as_posix(), name)
        for folder in folders
        for path in sorted(folder.rglob("*.[ch]pp"))
        for name in re.findall(r'^\s*#\s*include\s*([<"].+?[>"])', path.read_text(encoding="utf-8"), re.MULTILINE)
    ]
    assert found
    return found


def test_every_part_has_a_floor():
    folders = [*(ROOT / "src").iterdir(), *(ROOT / "include/tamis").iterdir()]
    assert {folder.name for folder in folders if folder.is_dir()} == FLOOR_OF.keys()


@pytest.mark.parametrize("part", FLOOR_OF)
def test_a_part_includes_only_the_floors_below_it(part):
    below = {other for other, floor in FLOOR_OF.items() if floor < FLOOR_OF[part]} - STRANGERS.get(part, set())
    wrong = [
        (path, name)
        for path, name in includes(ROOT / "src" / part, ROOT / "include/tamis" / part)
        if name.startswith(('"', "<tamis/")) and name[1:].removeprefix("tamis/").split("/")[0] not in {part, *below}
    ]
    assert wrong == []


def test_public_headers_include_only_the_standard_library_and_each_other():
    allowed = re.compile(r'<[a-z_]+>|"tamis/[a-z_/]+\.hpp"')
    assert [(path, name) for path, name in includes(ROOT / "include") if not allowed.fullmatch(name)] == []
