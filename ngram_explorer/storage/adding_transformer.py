"""The `transformer` command, which the host runs once. Nothing else in the app installs or downloads anything."""

import argparse
import importlib.metadata
import subprocess
import sys
from dataclasses import replace

import lm
from lm.errors import InputError
from lm.neural.pretrained import USUAL_MODEL
from ngram_explorer.paths import REQUIREMENTS
from ngram_explorer.storage import pretrained

# Each with the oldest version that will do, and what is installed otherwise.
_PACKAGES = {"torch": ((2, 6), "torch==2.13.0"), "transformers": ((5, 27), "transformers>=5.27,<6")}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("transformer", description="Add a small pretrained transformer to the app.")
    parser.add_argument("model", nargs="?", help=f"a Hugging Face name or a folder; at first {USUAL_MODEL} (270 MB)")
    parser.add_argument(
        "--prompts",
        choices=("host", "everyone"),
        help="who may have it write, as its text is unfiltered; at first the host, which is a browser on this computer",
    )
    parser.add_argument("--remove", action="store_true", help="take it out of the app; its files stay")
    return parser


def _has(package: str, oldest: tuple[int, int]) -> bool:
    try:
        return tuple(map(int, importlib.metadata.version(package).split(".")[:2])) >= oldest
    except importlib.metadata.PackageNotFoundError:
        return False


def _install_packages() -> None:
    if missing := [wanted for package, (oldest, wanted) in _PACKAGES.items() if not _has(package, oldest)]:
        print(f"Installing {' and '.join(missing)}. This takes some minutes, once.", flush=True)
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        if subprocess.call([*pip, "--constraint", str(REQUIREMENTS), *missing]):
            raise InputError("The installation failed for the reason above. Mend that, then run this again.")
        importlib.invalidate_caches()


def _fetch(name: str, is_open: bool) -> pretrained.Installed:
    _install_packages()
    print(f"Loading {name}.", flush=True)
    return pretrained.Installed(lm.pretrained(name).card, is_open)


def main(arguments: list[str]) -> None:
    given, before = _parser().parse_args(arguments), pretrained.installed()
    try:
        if given.remove:
            pretrained.record(None)
            print("The app no longer offers a transformer.")
            return
        is_open = given.prompts == "everyone" if given.prompts else bool(before and before.is_open)
        if before and given.prompts and not given.model:
            added = replace(before, is_open=is_open)
        else:
            added = _fetch(given.model or (before.card.name if before else USUAL_MODEL), is_open)
        pretrained.record(added)
    except (InputError, OSError) as error:
        sys.exit(f"{error} Nothing was changed.")
    who = "Anyone may prompt it." if is_open else "Only a browser on this computer may prompt it: see --prompts."
    print(f"The app now offers {added.card.name}, with no restart. Its text is unfiltered. {who}")
