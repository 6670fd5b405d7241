"""Install into .venv and start, with nothing but Python.

python run.py [--classroom] [Streamlit's flags]    start the app
python run.py transformer [--help]                 add a small pretrained transformer
python run.py test [pytest's flags]                run the tests
python run.py install GROUP ...                    add dependency groups from pyproject.toml
"""

from __future__ import annotations  # so that an old Python gets as far as the message in main

import ast
import os
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
REQUIREMENTS = ROOT / "requirements.txt"
RECEIPTS = "installed-*.txt"
MOVE_IT = "Move or rename it, then run this again."
PROBE = "import sys, sysconfig; print(ascii((sys.version_info >= (3, 11), sysconfig.get_path('purelib'))))"


def python(*arguments: str, quietly: bool = False) -> int:
    output = subprocess.DEVNULL if quietly else None
    return subprocess.call([str(PYTHON), *arguments], cwd=ROOT, stdout=output, stderr=output)


def working_packages() -> Path | None:
    """The site-packages of .venv, if its Python starts and uses it. An upgraded Python looks for another folder."""
    try:
        answer = subprocess.check_output([str(PYTHON), "-I", "-c", PROBE], stderr=subprocess.DEVNULL, text=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    is_recent, folder = ast.literal_eval(answer.splitlines()[-1])
    packages = Path(folder).resolve()
    if not (packages.is_dir() and packages.is_relative_to(ENVIRONMENT.resolve())):
        return None
    if not is_recent:
        sys.exit(f"{ENVIRONMENT} uses a Python older than 3.11. {MOVE_IT}")
    return packages


def is_replaceable() -> bool:
    """True of a virtual environment, and of the empty folders that its creation begins with."""
    if ENVIRONMENT.is_symlink() or ENVIRONMENT.is_file():
        return False
    files = (path for path in ENVIRONMENT.rglob("*") if not path.is_dir())
    return (ENVIRONMENT / "pyvenv.cfg").is_file() or all(path.name == ".gitignore" for path in files)


def create_environment() -> Path:
    if not is_replaceable():
        sys.exit(f"{ENVIRONMENT} is not a working virtual environment, and has been left as it is. {MOVE_IT}")
    if ENVIRONMENT.exists():
        print("The .venv folder is incomplete or its Python has changed, so it is being made again.", flush=True)
    for receipt in ENVIRONMENT.glob(RECEIPTS):
        receipt.unlink()
    # pyvenv.cfg stays, so that the folder is still recognised if this is interrupted.
    for folder in (PYTHON.parent, ENVIRONMENT / ("Lib" if os.name == "nt" else "lib")):
        if folder.exists():
            shutil.rmtree(folder)
    venv.create(ENVIRONMENT, symlinks=os.name != "nt")  # as `python -m venv` does
    return working_packages() or sys.exit(f"{sys.executable} could not make a working virtual environment.")


def prepare_pip(packages: Path) -> None:
    """Make pip forget half-installed packages, which it would take for whole ones, and see that it runs."""
    runs = python("-m", "pip", "--version", quietly=True) == 0
    for record in packages.glob("*.dist-info"):
        is_whole = (record / "INSTALLER").exists()  # pip writes this after the package's files
        if not is_whole or (record.name.startswith("pip-") and not runs):
            shutil.rmtree(record)
    if not any(packages.glob("pip-*.dist-info")) and python("-m", "ensurepip", quietly=True):
        sys.exit("This Python could not set up pip. On Debian or Ubuntu, install python3-venv and run this again.")


def requirements() -> list[str]:
    lines = REQUIREMENTS.read_text(encoding="utf-8").splitlines()
    return [text for line in lines if (text := re.sub(r"(^|\s)#.*", "", line).strip())]


def install(group: str) -> None:
    """Skipped if nothing has changed since last time, so that the app then starts with no network."""
    import tomllib

    groups = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["dependency-groups"]
    extras = groups.get(group, [])
    wanted = "\n".join([*requirements(), *extras])
    packages = working_packages() or create_environment()
    receipts = {path: path.read_text(encoding="utf-8") for path in ENVIRONMENT.glob(RECEIPTS)}
    receipt = ENVIRONMENT / f"installed-{group}.txt"
    if receipts.get(receipt) == wanted:
        return

    print("Installing what is needed. This takes a minute or two, once.", flush=True)
    for path in receipts:  # an interrupted install can damage another group's packages too
        path.unlink()
    prepare_pip(packages)
    if python("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", str(REQUIREMENTS), *extras):
        sys.exit("The installation failed for the reason above. Check the internet connection, then run this again.")
    for path, text in {**receipts, receipt: wanted}.items():
        path.write_text(text, encoding="utf-8")


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("N-gram Explorer needs Python 3.11 or newer.")
    if arguments in (["--help"], ["-h"]):
        print(__doc__)
    elif arguments[:1] == ["test"]:
        install("test")
        sys.exit(python("-m", "pytest", *arguments[1:]))
    elif arguments[:1] == ["install"]:
        for group in arguments[1:]:
            install(group)
    else:
        install("app")
        sys.exit(python("-m", "ngram_explorer.launcher", *arguments))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"N-gram Explorer could not be set up. {error}.")
