"""From documents to token ids: splitting, tokens and the vocabulary."""
