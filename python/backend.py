"""scikit-build-core, with two additions: an sdist carries the viewer's bundle, and a wheel the libraries it links."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from scikit_build_core import build
from scikit_build_core.build import (
    build_editable,
    get_requires_for_build_editable,
    get_requires_for_build_wheel,
    prepare_metadata_for_build_wheel,
)

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_wheel",
]

# Bundling the viewer takes CMake too.
get_requires_for_build_sdist = get_requires_for_build_wheel


def build_sdist(sdist_directory: str, config_settings: Any = None) -> str:
    bundle = Path("viewer/prebuilt/viewer.js")
    if bundle.exists() and not Path(".git").exists():
        return build.build_sdist(sdist_directory, config_settings)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["cmake", f"-DOUTPUT={bundle}", f"-DFOLDER={folder}", "-P", "viewer/bundle.cmake"], check=True)
    try:
        return build.build_sdist(sdist_directory, config_settings)
    finally:
        shutil.rmtree(bundle.parent)


def build_wheel(wheel_directory: str, config_settings: Any = None, metadata_directory: str | None = None) -> str:
    if sys.platform != "linux":
        return build.build_wheel(wheel_directory, config_settings, metadata_directory)
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, build.build_wheel(folder, config_settings, metadata_directory))
        repaired = Path(folder, "repaired")
        subprocess.run([sys.executable, "-m", "auditwheel", "repair", "--wheel-dir", repaired, plain], check=True)
        (wheel,) = repaired.iterdir()
        Path(wheel_directory).mkdir(parents=True, exist_ok=True)
        shutil.move(wheel, Path(wheel_directory, wheel.name))
        return wheel.name
