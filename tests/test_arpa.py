"""KenLM must load our ARPA files and give our scores."""

import math
import os
from pathlib import Path

import pytest

import lm
from lm.spelling import spell

if os.environ.get("CI"):
    import kenlm
else:
    kenlm = pytest.importorskip("kenlm", reason="needs the 'peers' dependency group (see docs/development.md)")

SENTENCES = lm.read_documents(Path(__file__).parent.parent / "data" / "voice-cook.txt", by="sentence")
AWKWARD = "<s> </s> <unk> 100% %20\ttab\nline é"


@pytest.mark.parametrize(
    "method", [lm.JelinekMercer(), lm.WittenBell(), lm.AbsoluteDiscount(), lm.KneserNey()], ids=repr
)
@pytest.mark.parametrize(("unit", "order"), [("char", 1), ("char", 5), ("whitespace", 3)])
@pytest.mark.parametrize("markers", [True, False])
def test_kenlm_agrees(tmp_path, method, unit, order, markers):
    model = lm.fit([*SENTENCES[20:200], AWKWARD], unit, order, method, markers=markers)
    lm.write_arpa(model, tmp_path / "model.arpa")
    peer = kenlm.Model(str(tmp_path / "model.arpa"))
    held_out = [*SENTENCES[:20], AWKWARD, "ж unseen"]
    lines = (" ".join(map(spell, lm.Tokeniser(unit).tokens(document))) for document in held_out)
    theirs = [-log10 * math.log(10) for line in lines for log10, _, _ in peer.full_scores(line, markers, markers)]
    assert model.score(held_out).token_losses == pytest.approx(theirs, abs=1e-4)


@pytest.mark.parametrize("method", [lm.AddAlpha(), lm.StupidBackoff()])
def test_other_methods_are_refused_and_the_file_is_left_alone(tmp_path, method):
    (tmp_path / "model.arpa").write_text("precious")
    with pytest.raises(lm.InputError, match="interpolated"):
        lm.write_arpa(lm.fit(["ab"], smoothing=method), tmp_path / "model.arpa")
    assert (tmp_path / "model.arpa").read_text() == "precious"
