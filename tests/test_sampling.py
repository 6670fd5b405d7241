import numpy as np
import pytest

import lm
from lm.experiments.copying import CopyFinder, copied_share

ROW = np.array([0.1, 0.3, 0.0, 0.3, 0.2, 0.1])


@pytest.mark.parametrize(
    ("decoding", "weights"),
    [
        (lm.Decoding(0), [0, 1, 0, 0, 0, 0]),
        (lm.Decoding(1e-300), [0, 1, 0, 1, 0, 0]),
        (lm.Decoding(float("inf")), [1, 1, 0, 1, 1, 1]),
        (lm.Decoding(top_k=4), [1, 3, 0, 3, 2, 0]),
        (lm.Decoding(top_k=99), [1, 3, 0, 3, 2, 1]),
        (lm.Decoding(top_p=0.8), [0, 3, 0, 3, 2, 0]),
        (lm.Decoding(top_p=0), [0, 1, 0, 0, 0, 0]),
        (lm.Decoding(top_k=3, top_p=0.75), [0, 1, 0, 1, 0, 0]),
        (lm.Decoding(0.5, top_p=0.75), [0, 1, 0, 1, 0, 0]),
    ],
)
def test_decoding(decoding, weights):
    assert decoding.apply(ROW) == pytest.approx(np.array(weights) / sum(weights))


def test_stop_reasons():
    assert lm.fit(["ab"], smoothing=lm.AddAlpha(0)).generate().stop_reason == "eos"
    stream = lm.fit(["abc"], smoothing=lm.AddAlpha(0), markers=False)
    capped, stuck = stream.generate(prompt="a", max_tokens=1), stream.generate(prompt="a")
    assert (capped.text, capped.stop_reason, stuck.text, stuck.stop_reason) == ("ab", "length cap", "abc", "dead end")


def test_the_draws_do_not_depend_on_the_sliders_or_on_picks():
    model = lm.fit(["the cat sat on the mat"], markers=False)
    plain, hot, picked = model.generate(3), model.generate(3, temperature=3), model.generate(3, picks={2: 0})
    assert plain.draws == hot.draws == picked.draws
    assert plain.text != hot.text
    assert picked.ids[:3] == (*plain.ids[:2], 0)


@pytest.mark.parametrize(
    "call",
    [
        lambda: lm.fit("abc"),
        lambda: lm.fit([1]),
        lambda: lm.fit([]),
        lambda: lm.fit([" "], unit="word"),
        lambda: lm.fit(["a\ud800"]),
        lambda: lm.fit(["a"], unit="syllable"),
        lambda: lm.fit(["a"], order=11),
        lambda: lm.fit(["a"], order=2.5),
        lambda: lm.fit(["a"], smoothing=lm.KneserNey),
        lambda: lm.fit(["a"], min_count=2),
        lambda: lm.fit(["aa"], min_count=2, unknown=False),
        lambda: lm.AddAlpha(-1),
        lambda: lm.AddAlpha(float("nan")),
        lambda: lm.JelinekMercer(1.5),
        lambda: lm.KneserNey(((2, 1, 1),)),
        lambda: lm.fit(["a"], smoothing=lm.KneserNey(((0.5, 1, 1),))).distribution(),
        lambda: lm.fit(["a"]).score([]),
        lambda: lm.fit(["a"]).probability("ab"),
        lambda: lm.fit(["a"]).generate(temperature=-1),
        lambda: lm.fit(["a"]).generate(seed=-1),
        lambda: lm.fit(["a"], smoothing=lm.StupidBackoff()).score(["a"]),
        lambda: lm.split(["a"], 0.5, 0.5),
        lambda: lm.fit(["a"]).top(n=-1),
        lambda: lm.fit(["a"]).count("ab"),
        lambda: lm.fit(["a"]).table("a", ["a"]),
        lambda: lm.fit(["a"]).table(["a"], ["a"], values="odds"),
        lambda: lm.fit(["a"]).score([""]).bits_per_character,
    ],
)
def test_bad_arguments_are_refused(call):
    with pytest.raises(lm.InputError):
        call()


def forced(model, text, ending=()):
    ids = [*model.vocab.encode(text), *ending]
    return model.generate(max_tokens=len(ids), picks=dict(enumerate(ids)))


def test_copied_stretches_and_their_sources():
    model = lm.fit(["a b c d e f g", "h i j k l m", "x y"], "whitespace")
    finder = CopyFinder(model.training)
    sample = forced(model, "x b c d e f g h i j k x")  # h i j k is too short, and lies in another document
    (copy,) = finder.copies(sample)
    source = model.training.excerpt(copy.source, copy.source + copy.stop - copy.start, margin=3)
    assert (copy.start, copy.stop) == (1, 7)
    assert (source.document, source.before, source.focus, source.after) == (0, ["a"], list("bcdefg"), [])
    whole, part = (forced(model, text, [model.vocab.eos]) for text in ("x y", "x"))
    samples = [sample, whole, part]
    assert copied_share(samples, list(map(finder.copies, samples))) == (6 + 2) / (12 + 2 + 1)


def test_punctuation_is_not_among_the_six_words_of_a_copy():
    model = lm.fit(["Well, yes, no, maybe so, then stop."], "word")
    finder = CopyFinder(model.training)
    assert finder.copies(forced(model, "Well, yes, no, maybe so,")) == []
    assert len(finder.copies(forced(model, "Well, yes, no, maybe so, then"))) == 1
