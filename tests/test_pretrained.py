"""A real pretrained model against `transformers` itself, and what is refused."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lm
from lm.experiments.translating import guess_in

TEXTS = ["The cat sat on the mat.", "naïve café 你好 👩‍👩‍👧", "  two\n\nlines\t", "x", "1234 + 5 = 1239"]


@pytest.fixture(scope="module")
def peer(pretrained):
    import torch
    import transformers

    folder = pretrained.card.folder
    model = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    return transformers.AutoTokenizer.from_pretrained(folder), model.requires_grad_(False)


@pytest.mark.parametrize("text", TEXTS)
def test_ids_and_losses_are_those_of_transformers(pretrained, peer, text):
    import torch

    tokenizer, model = peer
    ids = tokenizer(text, add_special_tokens=False).input_ids
    assert pretrained.vocab.encode(text) == ids
    whole = torch.tensor([[tokenizer.bos_token_id, *ids, tokenizer.eos_token_id]])
    output, score = model(whole, labels=whole), pretrained.score([text])
    assert score.loss == pytest.approx(output.loss.item(), rel=1e-4)
    each = torch.nn.functional.cross_entropy(output.logits[0, :-1], whole[0, 1:], reduction="none")
    assert score.token_losses == pytest.approx(each.numpy(), abs=1e-3)


def test_greedy_text_is_that_of_transformers(pretrained, peer):
    import torch

    tokenizer, model = peer
    start = torch.tensor([[tokenizer.bos_token_id, *tokenizer("Once upon a time").input_ids]])
    theirs = model.generate(start, attention_mask=torch.ones_like(start), max_new_tokens=10, do_sample=False)
    assert pretrained.generate(0, 0, 10, "Once upon a time").text == tokenizer.decode(theirs[0, 1:])


def test_documents_scored_together_are_scored_as_if_alone(pretrained):
    alone = np.concatenate([pretrained.score([text]).token_losses for text in TEXTS])
    assert pretrained.score(TEXTS).token_losses == pytest.approx(alone, abs=1e-3)


@pytest.mark.parametrize("by_lines", [False, True])
def test_rows_sum_to_one_and_agree_with_the_losses(pretrained, by_lines):
    model = pretrained.by_lines if by_lines else pretrained
    text = model.encode(["Good morning."])
    assert model.distribution("Good morning.").sum() == pytest.approx(1, abs=1e-5)
    assert model.token_losses(text) == pytest.approx(lm.Model.token_losses(model, text), abs=1e-3)
    assert (model.probability("\n", "Good morning.") == 0) == by_lines


def test_a_line_break_ends_a_document_only_if_none_has_one(pretrained):
    assert pretrained.for_documents(["a", "b"]) is pretrained.by_lines
    assert pretrained.for_documents(["a", "b\nc"]) is pretrained


def test_a_document_longer_than_the_window_pays_for_each_token_once(pretrained):
    narrow = lm.Pretrained(replace(pretrained.card, window=8), pretrained.network, pretrained.vocab)
    for words in (6, 7, 8, 11, 20):
        text = pretrained.encode([" ".join(["one", "two", "three", "four", "five"][at % 5] for at in range(words))])
        whole, windowed = pretrained.token_losses(text), narrow.token_losses(text)
        assert len(windowed) == words + 1
        assert windowed[:7] == pytest.approx(whole[:7], abs=1e-3)
    ids = tuple(text.ids[4:12].tolist())  # the second window
    assert windowed[7] == pytest.approx(-np.log(pretrained.network.row((int(text.ids[3]), *ids[:4]))[ids[4]]), abs=1e-3)


@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc", "Cn", "Co"], max_codepoint=0x1FFFF), max_size=30))
def test_text_comes_back_from_its_tokens(pretrained, text):
    tokeniser = pretrained.vocab.tokeniser
    assert tokeniser.join(tokeniser.tokens(text)) == text


def test_a_spelled_out_special_token_is_text(pretrained):
    assert len(pretrained.vocab.encode("<|endoftext|>")) > 1


@pytest.mark.parametrize(
    ("unit", "before", "guess"),
    [
        ("word", "Once upon a", "time"),
        ("char", "Once upon a ti", "m"),
        ("char", "Once upon a ", "t"),
        ("char", "Once upon", " "),
    ],
)
def test_it_guesses_in_another_tokeniser(pretrained, unit, before, guess):
    assert guess_in(lm.Tokeniser(unit), pretrained, before) == guess


@pytest.fixture
def tiny(pretrained, tmp_path):
    """A folder with a small untrained model, and the real one's tokens."""
    import transformers

    config = transformers.GPT2Config(vocab_size=49152, n_embd=8, n_layer=1, n_head=1, bos_token_id=0, eos_token_id=0)
    transformers.GPT2LMHeadModel(config).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(pretrained.card.folder).save_pretrained(tmp_path)
    return tmp_path


def test_a_folder_loads(tiny):
    assert lm.pretrained(tiny).score(["Hello."]).loss == pytest.approx(np.log(49152), abs=0.2)


def test_weights_that_are_not_safetensors_are_refused(tiny):
    shutil.move(tiny / "model.safetensors", tiny / "pytorch_model.bin")
    with pytest.raises(lm.InputError, match="no safetensors"):
        lm.pretrained(tiny)


def test_code_that_comes_with_a_model_is_not_run(tiny):
    (tiny / "own.py").write_text(f"open({str(tiny / 'ran')!r}, 'w').close()\n")
    config = json.loads((tiny / "config.json").read_text())
    config |= {"model_type": "own", "auto_map": {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}}
    (tiny / "config.json").write_text(json.dumps(config))
    with pytest.raises(lm.InputError, match="could not be loaded"):
        lm.pretrained(tiny)
    assert not (tiny / "ran").exists()


def test_a_model_that_sees_ahead_is_refused(tiny):
    import transformers

    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    config = transformers.BertConfig(vocab_size=49152, initializer_range=0.5, **sizes)
    transformers.BertForMaskedLM(config).save_pretrained(tiny)
    with pytest.raises(lm.InputError, match="not a model that predicts"):
        lm.pretrained(tiny)
