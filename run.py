"""Install into .venv and start, with nothing but Python.

python run.py [--classroom] [Streamlit's flags]    start the app
python run.py test [pytest's flags]                run the tests
python run.py install GROUP ...                    add dependency groups from pyproject.toml
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def python(*arguments: str) -> None:
    if status := subprocess.call([str(PYTHON), *arguments], cwd=ROOT):
        sys.exit(status)


def install(group: str) -> None:
    """Skipped if nothing has changed since last time, so that the app then starts with no network."""
    import tomllib

    groups = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["dependency-groups"]
    wanted = [*(ROOT / "requirements.txt").read_text(encoding="utf-8").split(), *groups.get(group, [])]
    receipt = ENVIRONMENT / f"installed-{group}.txt"
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    if not receipt.exists() or receipt.read_text().split() != wanted:
        print("Installing what is needed. This takes a minute or two, once.", flush=True)
        python("-m", "pip", "install", "--quiet", "--disable-pip-version-check", *wanted)
        receipt.write_text("\n".join(wanted))


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("N-gram Explorer needs Python 3.11 or newer.")
    if arguments[:1] == ["test"]:
        install("test")
        python("-m", "pytest", *arguments[1:])
    elif arguments[:1] == ["install"]:
        for group in arguments[1:]:
            install(group)
    else:
        install("app")
        python("-m", "ngram_explorer.launcher", *arguments)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
