"""Scores and errors, as pure functions of texts, labels and probabilities."""
