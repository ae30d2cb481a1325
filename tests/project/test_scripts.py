"""What the scripts install, on a mock system that has only bash and a few tools."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BASH = shutil.which("bash")


class System:
    def __init__(self, folder):
        self.folder = folder
        shutil.copytree(ROOT / "scripts", folder / "scripts")
        (folder / "bin").mkdir()
        (folder / "log").touch()
        for tool in ("dirname", "readlink", "sort", "env"):
            (folder / "bin" / tool).symlink_to(shutil.which(tool))

    def mock(self, name, body=":"):
        path = self.folder / "bin" / name
        path.write_text(f"#!{BASH}\n{body}\n")
        path.chmod(0o755)

    def need(self, groups):
        script = f"set -euo pipefail; source scripts/common.sh; need_packages {groups}"
        environment = {"PATH": str(self.folder / "bin")}
        return subprocess.run([BASH, "-c", script], cwd=self.folder, env=environment, capture_output=True, text=True)

    def apt_calls(self):
        return [line.split() for line in (self.folder / "log").read_text().splitlines()]


@pytest.fixture
def system(tmp_path):
    return System(tmp_path)


@pytest.fixture
def ubuntu(system):
    system.mock("dpkg-query", "[[ $4 == libfmt-dev ]] && echo -n installed || echo -n not-installed")
    system.mock("apt-cache", '[[ $2 == chromium ]] && echo "  Candidate: (none)" || echo "  Candidate: 1.0"')
    system.mock("apt-get", 'echo "$*" >>log; echo chatter')
    system.mock("sudo", '"$@"')
    return system


def test_only_what_is_missing_is_installed_and_named_on_stderr(ubuntu):
    ubuntu.mock("cmake")
    done = ubuntu.need("build")
    update, install = ubuntu.apt_calls()
    assert (done.returncode, done.stdout, update[0]) == (0, "", "update")
    assert {"g++", "libhwy-dev"} <= set(install)
    assert not {"cmake", "libfmt-dev", "libgtest-dev"} & set(install)
    assert "libhwy-dev" in done.stderr
    assert ("sudo" in done.stderr) == (os.geteuid() != 0)


def test_a_package_is_taken_by_the_name_that_the_system_has(ubuntu):
    ubuntu.need("test")
    assert [name for name in ubuntu.apt_calls()[-1] if "chromium" in name] == ["chromium-browser"]


def test_a_complete_system_is_left_alone(ubuntu):
    ubuntu.mock("dpkg-query", "echo -n installed")
    done = ubuntu.need("build test")
    assert (done.returncode, done.stderr, ubuntu.apt_calls()) == (0, "", [])


def test_a_failed_installation_stops_the_script(ubuntu):
    ubuntu.mock("apt-get", "exit 100")
    done = ubuntu.need("build")
    assert done.returncode == 2
    assert "could not install" in done.stderr


def test_a_system_without_apt_gets_the_list(system):
    done = system.need("build")
    assert (done.returncode, done.stdout) == (0, "")
    assert "libhwy-dev" in done.stderr
    assert "environment.yml" in done.stderr
