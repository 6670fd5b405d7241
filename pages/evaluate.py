from ngram_explorer.layout import controls, formulas
from ngram_explorer.layout.header import model_bar, open_page
from ngram_explorer.views.comparing import compare_view, learning_view
from ngram_explorer.views.scores import baselines_view, sentence_view, surprises_view, test_view
from ngram_explorer.views.tuning import tune_button, tuning_view

desk = open_page(
    "Evaluate",
    notice="A model is judged by how little it is surprised by text that it has never seen.",
    attempt="raise the order to 6, and see training loss and held-out loss part ways.",
    formulas=formulas.LOSS + formulas.INTERVALS,
)
with model_bar(desk):
    tune_button(desk)
    controls.toggle(desk, "bits", "Bits")
controls.tabs(
    desk,
    {
        "baselines": ("Baselines", baselines_view),
        "tuning": ("Tune", tuning_view),
        "compare": ("Compare two", compare_view),
        "sentence": ("One sentence", sentence_view),
        "surprises": ("Surprises", surprises_view),
        "learning": ("Learning curve", learning_view),
        "test": ("Test", test_view),
    },
)
