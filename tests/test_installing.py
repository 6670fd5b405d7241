"""The wheel, run.py, the launcher and the defaults that keep the app private."""

import asyncio
import os
import re
import shutil
import socket
import subprocess
import sys
import time
import venv
import zipfile
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import psutil
import pytest

from benchmarks.harness import ROOT, serve
from benchmarks.visitor import PAGES, visit
from ngram_explorer import launcher, network

posix_only = pytest.mark.skipif(os.name == "nt", reason="uses POSIX links and scripts")

IMPORT_FROM = """
import importlib, sys
for name in sys.argv[2:]:
    assert importlib.import_module(name).__file__.startswith(sys.argv[1]), name
"""


# With no flag, `build` makes the sdist and then makes the wheel from that.
@pytest.mark.parametrize("flags", [["--wheel"], []], ids=["from the source", "from the sdist"])
def test_the_wheel_runs_from_another_folder_on_loopback_only(tmp_path, flags):
    source, site, elsewhere = (tmp_path / name for name in ("source", "site", "elsewhere"))
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".venv", ".git", ".*_cache", "build", "dist", "*.egg-info")
    )
    elsewhere.mkdir()
    subprocess.run([sys.executable, "-m", "build", *flags, "--no-isolation", source], check=True, capture_output=True)
    (wheel,) = (source / "dist").glob("ngram_explorer-*.whl")
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel]
    subprocess.run(install, check=True, capture_output=True)
    assert {path.name for path in site.iterdir() if "-" not in path.name} == {"bin", "lm", "ngram_explorer"}

    environment = {"PYTHONPATH": str(site)}
    where = subprocess.check_output(
        [sys.executable, "-c", "import lm; print(lm.__file__)"], cwd=elsewhere, env=os.environ | environment
    )
    assert where.decode().startswith(str(site))
    files = [path.relative_to(ROOT) for package in ("lm", "ngram_explorer") for path in (ROOT / package).rglob("*.py")]
    modules = [".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in files]
    assert {"lm", "ngram_explorer.launcher"} < set(modules)
    subprocess.run(
        [sys.executable, "-c", IMPORT_FROM, site, *modules], cwd=elsewhere, env=os.environ | environment, check=True
    )
    with serve([str(next((site / "bin").glob("ngram-explorer*")))], environment, elsewhere) as server:
        process = psutil.Process(server.process.pid)
        connections = [c for each in (process, *process.children(recursive=True)) for c in each.net_connections()]
        assert {c.laddr.ip for c in connections if c.status == "LISTEN"} == {"127.0.0.1"}
        assert asyncio.run(panels_on_every_page(server)) == len(PAGES)


async def panels_on_every_page(server):
    panels = 0
    async with visit(server) as visitor:
        for page in PAGES:
            await visitor.open(page, "")
            panels += bool(visitor.panel) and not visitor.errors
    return panels


def set_interfaces(monkeypatch, interfaces, down=()):
    interfaces = {"lo": "127.0.0.1", **interfaces}
    entries = {
        name: [
            SimpleNamespace(family=socket.AF_INET6, address="fe80::1"),
            SimpleNamespace(family=socket.AF_INET, address=ip),
        ]
        for name, ip in interfaces.items()
    }
    states = {name: SimpleNamespace(isup=name not in down, flags="") for name in interfaces}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)


def test_the_classroom_flag_serves_the_network_and_names_this_machine(monkeypatch):
    set_interfaces(monkeypatch, {"eth0": "192.0.2.7"})
    assert launcher.streamlit_arguments(["--server.port=9000"])[2:] == ["--server.port=9000"]
    assert launcher.streamlit_arguments(["--classroom"])[2:] == [
        "--server.address=0.0.0.0",
        "--browser.serverAddress=192.0.2.7",
    ]


def test_the_likeliest_address_comes_first_and_bridges_last(monkeypatch):
    interfaces = {"docker0": "172.17.0.1", "tun0": "10.8.0.2", "eth0": "169.254.3.4", "wlan0": "192.168.1.5"}
    set_interfaces(monkeypatch, {"eth1": "192.168.9.9", **interfaces}, down=["eth1"])
    assert launcher.classroom_notice(network.addresses()).splitlines()[1:] == [
        "If it does not open, put one of these in place of 192.168.1.5 (wlan0):",
        "  169.254.3.4 (eth0)",
        "  10.8.0.2 (tun0)",
        "  172.17.0.1 (docker0)",
    ]


def test_the_classroom_flag_says_when_there_is_no_network(monkeypatch):
    set_interfaces(monkeypatch, {})
    assert "not on a network" in launcher.classroom_notice(network.addresses())
    assert launcher.streamlit_arguments(["--classroom"])[-1] == "--browser.serverAddress=localhost"
    set_interfaces(monkeypatch, {"docker0": "172.17.0.1"})
    assert "virtual networks only" in launcher.classroom_notice(network.addresses())


def test_finding_the_addresses_sends_and_looks_up_nothing():
    script = """
import sys
from ngram_explorer import network
sys.addaudithook(lambda event, _: event.startswith("socket.") and sys.exit(event))
network.addresses()
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


# Opening the browser

LAUNCHER = ["-m", "ngram_explorer.launcher"]
STREAMLIT = ["-m", "streamlit", "run", "app.py"]
FAKE_BROWSER = """
import http.client, pathlib, sys, urllib.parse
def note(text):
    with pathlib.Path(__file__).with_name("opened").open("a") as file:
        file.write(text)
note(sys.argv[1])
url = urllib.parse.urlsplit(sys.argv[1])
connection = http.client.HTTPConnection(url.netloc)
connection.request("GET", url.path.rstrip("/") + "/_stcore/health")
note(f" {connection.getresponse().status}\\n")
"""


def wait_for(path, pattern):
    deadline = time.monotonic() + 90
    while not (match := path.exists() and re.search(pattern, path.read_text())):
        assert time.monotonic() < deadline, f"{pattern!r} never appeared in {path.name}"
        time.sleep(0.1)
    return match


@contextmanager
def desktop(folder, arguments, **variables):
    """Start the app with a display and a fake browser, and give the URL that it prints."""
    browser, log = folder / "browser", folder / "log"
    browser.write_text(f"#!{sys.executable}{FAKE_BROWSER}")
    browser.chmod(0o755)
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("STREAMLIT", "WAYLAND"))}
    environment |= {"HOME": str(folder), "BROWSER": str(browser), "DISPLAY": ":99", **variables}
    with (
        log.open("w") as output,
        subprocess.Popen(
            [sys.executable, *arguments], cwd=ROOT, env=environment, stdout=output, stderr=output
        ) as process,
    ):
        try:
            yield wait_for(log, r"URL: (\S+)\n")[1]
        finally:
            process.terminate()


@posix_only
@pytest.mark.parametrize("command", [LAUNCHER, STREAMLIT], ids=["launcher", "streamlit run"])
def test_the_browser_opens_at_the_chosen_port_and_base_path(tmp_path, command):
    with socket.socket() as taken:
        with suppress(OSError):  # it may be taken already
            taken.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            taken.bind(("127.0.0.1", 8501))
            taken.listen()
        with desktop(tmp_path, [*command, "--server.baseUrlPath=/ngrams/"]) as url:
            assert url.endswith("/ngrams") and ":8501/" not in url
            assert wait_for(tmp_path / "opened", r".*\n")[0] == f"{url} 200\n"


@posix_only
@pytest.mark.parametrize(
    ("flags", "variables"),
    [
        (["--server.headless=true"], {}),
        ([], {"STREAMLIT_SERVER_HEADLESS": "true"}),
        pytest.param([], {"DISPLAY": ""}, marks=pytest.mark.skipif(sys.platform != "linux", reason="Linux's default")),
    ],
    ids=["flag", "variable", "no display"],
)
def test_no_browser_opens_when_headless(tmp_path, flags, variables):
    with desktop(tmp_path, [*LAUNCHER, "--server.port=0", *flags], **variables) as url:
        for _ in range(2):  # the first visit waits for start-up, so an unwanted browser begins before the second
            subprocess.run([tmp_path / "browser", url], check=True)
    assert (tmp_path / "opened").read_text() == f"{url} 200\n" * 2


# run.py, on a tiny project whose one requirement comes from a folder


def run(project, *arguments):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
    environment |= {"PIP_CONFIG_FILE": os.devnull, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(project / "wheels")}
    command = [sys.executable, project / "run.py", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def start(project):
    result = run(project)
    assert result.returncode == 0 and result.stdout.endswith("started\n"), result.stderr
    return result.stdout


def packages(project):
    return next((project / ".venv").rglob("site-packages"))


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    project = tmp_path_factory.mktemp("installed")
    shutil.copy(ROOT / "run.py", project)
    (project / "pyproject.toml").write_text("[dependency-groups]\nextra = ['missing']")
    (project / "requirements.txt").write_text("# A comment\n\ntiny >= 1  # why\nabsent; python_version < '3'\n")
    (project / "ngram_explorer").mkdir()
    (project / "ngram_explorer/__init__.py").touch()
    (project / "ngram_explorer/launcher.py").write_text("import tiny")
    (project / "wheels").mkdir()
    with zipfile.ZipFile(project / "wheels/tiny-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("tiny.py", "print('started')")
        wheel.writestr("tiny-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1\n")
        wheel.writestr("tiny-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("tiny-1.dist-info/RECORD", "")
    start(project)
    return project


@pytest.fixture
def project(installed, tmp_path):
    return shutil.copytree(installed, tmp_path / "project", symlinks=True)


def test_once_installed_it_starts_without_pip_even_if_a_comment_changes(project):
    shutil.rmtree(packages(project) / "pip")
    requirements = project / "requirements.txt"
    requirements.write_text(requirements.read_text() + "# Another comment\n")
    assert start(project) == "started\n"


@posix_only
def test_the_interpreter_is_linked_and_not_copied(installed):
    assert (installed / ".venv/bin/python").is_symlink()


def interrupt_creation(project):
    shutil.rmtree(project / ".venv")
    (project / ".venv/lib").mkdir(parents=True)


def move_python(project):
    for link in (project / ".venv/bin").glob("python*"):
        link.unlink()
        link.symlink_to(project / "gone")


def upgrade_python(project):
    packages(project).parent.rename(project / ".venv/lib/python3.1")


def interrupt_installing_pip(project):
    (project / ".venv/installed-app.txt").unlink()
    shutil.rmtree(packages(project) / "pip/_vendor")


def interrupt_installing_a_package(project):
    (project / ".venv/installed-app.txt").unlink()
    for name in ("tiny.py", "tiny-1.dist-info/INSTALLER", "tiny-1.dist-info/RECORD"):
        (packages(project) / name).unlink()


@posix_only
@pytest.mark.parametrize(
    "damage",
    [interrupt_creation, move_python, upgrade_python, interrupt_installing_pip, interrupt_installing_a_package],
)
def test_a_half_made_environment_is_repaired(project, damage):
    damage(project)
    assert "Installing" in start(project)
    assert start(project) == "started\n"


def test_a_working_environment_without_pip_is_kept(project):
    venv.create(project / ".venv", clear=True, symlinks=os.name != "nt")
    (packages(project) / "mine.py").touch()
    start(project)
    assert (packages(project) / "mine.py").exists()


@posix_only
@pytest.mark.parametrize("name", [".venv", ".venv/notes.txt", ".venv/lib/notes.txt", ".venv/bin/python"])
def test_what_is_not_an_environment_is_left_alone(project, name):
    shutil.rmtree(project / ".venv")
    (project / name).parent.mkdir(parents=True, exist_ok=True)
    (project / name).write_text("mine")
    result = run(project)
    assert result.returncode == 1 and "left as it is" in result.stderr
    assert (project / name).read_text() == "mine"


def test_a_failed_install_ends_plainly_and_the_app_still_starts_offline(project):
    shutil.rmtree(project / "wheels")
    result = run(project, "install", "extra")
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert result.stderr.splitlines()[-1].startswith("The installation failed")
    start(project)
