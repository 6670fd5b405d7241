import os
from pathlib import Path

import pytest
from hypothesis import settings

import lm
from ngram_explorer.storage.pretrained import Installed, record

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")
os.environ["NGRAM_STORE"] = "memory"  # never the developer's own
os.environ["NGRAM_TRANSFORMER"] = str(Path(__file__).parent / "no-such-folder")


@pytest.fixture(scope="session")
def corpora():
    """The folder of public texts described in docs/development.md."""
    folder = os.environ.get("NGRAM_TEST_CORPORA")
    if not folder:
        if os.environ.get("CI"):
            pytest.fail("NGRAM_TEST_CORPORA must be set in CI")
        pytest.skip("set NGRAM_TEST_CORPORA to the folder of public texts (see docs/development.md)")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def pretrained():
    """The usual transformer, which is downloaded once."""
    try:
        return lm.pretrained()
    except lm.InputError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@pytest.fixture(scope="session")
def transformer_record(pretrained, tmp_path_factory):
    """A value for NGRAM_TRANSFORMER under which the host has added it."""
    folder = tmp_path_factory.mktemp("transformer")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NGRAM_TRANSFORMER", str(folder))
        record(Installed(pretrained.card, is_open=False))
    return str(folder)
