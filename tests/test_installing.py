"""The wheel, the launcher and the defaults that keep the app private."""

import asyncio
import os
import shutil
import subprocess
import sys

import psutil

from benchmarks.harness import ROOT, serve
from benchmarks.visitor import PAGES, visit
from ngram_explorer import launcher


def test_the_wheel_runs_from_another_folder_on_loopback_only(tmp_path):
    source, site, elsewhere = (tmp_path / name for name in ("source", "site", "elsewhere"))
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".venv", ".git", ".*_cache", "build", "*.egg-info"))
    elsewhere.mkdir()
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True, capture_output=True
    )
    (wheel,) = (source / "dist").glob("ngram_explorer-*.whl")
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel]
    subprocess.run(install, check=True, capture_output=True)
    assert {path.name for path in site.iterdir() if "-" not in path.name} == {"bin", "lm", "ngram_explorer"}

    environment = {"PYTHONPATH": str(site)}
    where = subprocess.check_output(
        [sys.executable, "-c", "import lm; print(lm.__file__)"], cwd=elsewhere, env=os.environ | environment
    )
    assert where.decode().startswith(str(site))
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


def test_the_classroom_flag_serves_the_network_and_names_this_machine(monkeypatch):
    monkeypatch.setattr(launcher.net_util, "get_internal_ip", lambda: "192.0.2.7")
    assert launcher.streamlit_arguments(["--server.port=9000"])[2:] == ["--server.port=9000"]
    assert launcher.streamlit_arguments(["--classroom"])[2:] == [
        "--server.address=0.0.0.0",
        "--browser.serverAddress=192.0.2.7",
    ]
