"""Where app.py, pages/ and data/ are: beside this package in a clone, and inside it when installed."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent
APP = SITE / "app.py"
DATA = SITE / "data"
REQUIREMENTS = SITE / "requirements.txt"
