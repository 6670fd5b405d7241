"""What more text is worth: nested parts of the training text, to train smaller models on."""

from lm.seeds import generator
from lm.text.encoded import Text


def smaller_texts(training: Text, halvings: int = 5, seed: int = 0) -> list[Text]:
    """Shortest first, up to half of the text. All keep the full vocabulary, so that their models' losses compare."""
    shuffled = [training.documents[index] for index in generator(seed).permutation(len(training.documents)).tolist()]
    by_size: dict[int, Text] = {}
    for times in range(halvings, 0, -1):
        if len(shuffled) >= 4:
            subset = shuffled[: max(1, len(shuffled) >> times)]
        else:  # streams are shortened instead
            subset = [stream[: max(1, len(stream) >> times)] for stream in shuffled]
        part = Text(subset, training.vocab)
        if 0 < part.token_count < training.token_count:
            by_size[part.token_count] = part
    return list(by_size.values())
