"""Every view, by the name that links and lesson files use."""

from ngram_explorer.views import (
    authors,
    beyond,
    checklist,
    compare,
    context,
    corpus,
    evaluation,
    events,
    good_turing,
    guess,
    kneser_ney,
    ladder,
    learned_table,
    learning_curve,
    merges,
    methods,
    monte_carlo,
    network,
    playground,
    samples,
    scoreboard,
    smoothed_row,
    stepping,
    table,
    truth,
    walk,
)
from ngram_explorer.views.view import View

# By page. The first opens by default.
PAGES: dict[str, tuple[View, ...]] = {
    "Playground": (playground.PLAYGROUND,),
    "Corpus": (corpus.CORPUS,),
    "Counts": (table.TABLE, walk.WALK, table.GRAPH, merges.MERGING),
    "Generate": (stepping.STEPPING, samples.SEVERAL, monte_carlo.MONTE_CARLO),
    "Evaluate": (
        evaluation.SCORES,
        compare.COMPARE,
        scoreboard.SCOREBOARD,
        events.SENTENCE,
        events.SURPRISES,
        learning_curve.LEARNING_CURVE,
    ),
    "Context": (context.BUYS, context.COSTS),
    "Smoothing": (
        smoothed_row.ROW,
        ladder.LADDER,
        good_turing.GOOD_TURING,
        kneser_ney.KNESER_NEY,
        methods.METHODS_COMPARED,
    ),
    "Learning": (learned_table.LEARNED_TABLE, network.NETWORK, beyond.BEYOND),
    "Truth lab": (truth.DISTRIBUTIONS, truth.ERRORS, truth.SCATTER),
    "Guess": (guess.GUESS,),
    "Who wrote it": (authors.AUTHORS,),
    "Report and worksheet": (checklist.REPORT,),
}
VIEWS = {view.name: view for views in PAGES.values() for view in views}
