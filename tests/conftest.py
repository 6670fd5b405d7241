import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")
os.environ["NGRAM_STORE"] = "memory"  # never the developer's own


@pytest.fixture(scope="session")
def corpora():
    """The folder of public texts described in docs/development.md."""
    folder = os.environ.get("NGRAM_TEST_CORPORA")
    if not folder:
        if os.environ.get("CI"):
            pytest.fail("NGRAM_TEST_CORPORA must be set in CI")
        pytest.skip("set NGRAM_TEST_CORPORA to the folder of public texts (see docs/development.md)")
    return Path(folder).resolve()
