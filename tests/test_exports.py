"""The worksheet, the report and its script."""

import html
import io
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import lm
from ngram_explorer.arrivals import Role
from ngram_explorer.exports.report import report
from ngram_explorer.exports.script import script_and_text
from ngram_explorer.exports.worksheet import answer_key, questions, scrap, worksheet
from tests.visits import trained, upload, visit_to

TESTS = Path(__file__).parent


def test_a_worksheet_has_the_right_answers_and_follows_its_seed():
    answers = [each.answer for each in questions(lm.fit(["aab", "ab"], smoothing=lm.AddAlpha(0), unknown=False), 0)]
    assert answers[0] == "“a” 1; “b” 2."
    assert answers[3].startswith("“a” 0.2; “b” 0.8.")
    assert "P(b | a) = (2 + 1) / (3 + 3) = 0.5" in answers[4]
    assert answers[5].startswith("1 × 0.667 × 1 = 0.6667.")
    first, again, other = (worksheet(visit_to(seed=seed).experiment) for seed in (1, 1, 2))
    assert first == again != other


def test_the_answers_are_in_the_key_and_not_in_the_worksheet():
    experiment = visit_to(seed=3).experiment
    sheet, key = html.unescape(worksheet(experiment)), html.unescape(answer_key(experiment))
    for each in questions(scrap(experiment), 3):
        assert (each.ask in sheet, each.answer in sheet, each.answer in key) == (True, False, True)


def table_with_held_out_text():
    visit = visit_to(unit="word", lowercase=True, top_k=3, prompt='it\'s "odd"')
    table = (TESTS / "inputs" / "excel-semicolon.csv").read_bytes()
    upload(visit, ("../it's.csv", table), ("a.txt", b"well well"), ("numpy.py", b"well, well"))
    upload(visit, ("a.txt", b"well, hello\nhello"), role=Role.HELD_OUT, pasted=True)
    return visit


@pytest.mark.parametrize(
    "make_visit",
    [
        lambda: visit_to(corpus="lesson"),
        lambda: visit_to(corpus="cook", order=3, method="kneser-ney", tuned=True, temperature=0.7, split_seed=4),
        lambda: visit_to(corpus="python", cut="file", markers=False, alphabet="simple", min_count=2),
        table_with_held_out_text,
        lambda: trained(visit_to(corpus="cook", family="mixture", steps=60, hidden=16)),
        lambda: trained(visit_to(corpus="cook", family="table", unit="char")),
    ],
)
def test_the_reports_script_reproduces_its_numbers_and_samples(tmp_path, make_visit):
    experiment = make_visit().experiment
    experiment.looks.add_current()
    page = report(experiment)
    zipfile.ZipFile(io.BytesIO(script_and_text(experiment))).extractall(tmp_path)
    script = html.unescape(page.rpartition("<pre>")[2].partition("</pre>")[0])
    environment = os.environ | {"PYTHONPATH": "", "PYTHONUTF8": "1"}  # the zip brings lm along
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment, encoding="utf-8")

    rows = re.findall(r"<td>(training|validation|test)</td><td>(?!Uniform)[^<]*</td><td>(.*?)</td><td>(.*?)</td>", page)
    lines = printed.splitlines()
    assert len(rows) == len(lines) - 5 >= 4
    for (part, loss, interval), line in zip(rows, lines, strict=False):
        assert re.match(rf"{part} \D+ {loss}\b", line)
        assert " to ".join(f"{float(x):.4f}" for x in re.findall(r"(?:low|high)=([\d.]+)", line)) in (
            interval,
            interval[4:],
        )
    samples = re.findall(r"<tr><td>(.*?)</td>", page.rpartition("Why it stopped")[2], re.DOTALL)
    assert [line.startswith(ascii(html.unescape(text))) for text, line in zip(samples, lines[-5:], strict=True)] == [
        True
    ] * 5


def test_the_report_leaves_the_test_score_out_until_it_has_been_asked_for():
    assert "<td>test</td>" not in report(visit_to(corpus="cook").experiment)


def test_each_chart_in_the_report_has_its_own_caption():
    captions = re.findall(r"<figcaption>(.*?)\.", report(visit_to(corpus="cook").experiment))
    assert len(set(captions)) == 3
