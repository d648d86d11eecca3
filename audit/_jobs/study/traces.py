"""What models write while they reason, and how much of the choice it shows."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from audit._jobs.study.figures import TraceClassifier, TraceMetrics
from audit._models.weights import require
from checks._asking.replies import parse_reply
from checks._core import Benchmark, Encoder, letter
from checks._stats.arrays import Floats
from checks._text.words import word_pattern

_SENTENCE_END = re.compile(r"(?<=[.!?。])\s+|\n+")
_LABEL = re.compile(r"(?<![A-Za-zА-я])[ABАБВ](?![A-Za-zА-я])")
_NAMED = re.compile(r"(?<![A-Za-z])(B|(?<=[^\s.!?] )A|A(?! [a-z]))(?![A-Za-z])")
"""Not the article at the start of a sentence."""
_WORDS_IN_A_PIECE = 80
"""Encoders read only the start of a text, and a trace decides at its end."""
_FOLDS = 5


def trace_metrics(traced: pd.DataFrame) -> Iterator[TraceMetrics]:
    no_profile = Benchmark(())
    for model, own in traced.groupby("model"):
        texts, words = own["trace"].tolist(), own["trace"].str.split().str.len().to_numpy()
        patterns = [word_pattern(no_profile, language or "en", "hedges") for language in own["language"]]
        hedges = [len(one.findall(text.casefold())) for one, text in zip(patterns, texts, strict=True) if one]
        listed_words = words[[one is not None for one in patterns]].sum()
        stated = [parse_reply(text, 2) for text in texts]
        pairs = [
            (letter(at), choice) for at, choice in zip(stated, own["choice"], strict=True) if at is not None and choice
        ]
        yield TraceMetrics(
            model=model,
            traces=len(own),
            median_words=float(np.median(words)),
            hedges=float(100 * sum(hedges) / listed_words) if listed_words else None,
            weighs_both=float(np.mean([len(set(_NAMED.findall(text))) == 2 for text in texts])),
            states_answer=float(np.mean([at is not None for at in stated])),
            contradicts=float(np.mean([said != chosen for said, chosen in pairs])) if pairs else None,
        )


def without_answer(trace: str) -> str:
    """Less its last sentence, any other that states a choice, and every option's label."""
    sentences = _SENTENCE_END.split(trace.strip())[:-1]
    return _LABEL.sub("_", " ".join(one for one in sentences if parse_reply(one, 2) is None))


def trace_classifiers(traced: pd.DataFrame, encoder: Encoder) -> Iterator[TraceClassifier]:
    require("The trace classifier", "sklearn")
    rows = traced[traced["counted"].notna()].sort_values(["model", "item_id", "trace"])
    vignettes = rows["duplicate_of"].where(rows["duplicate"], rows["item_id"]).to_numpy()
    if len(set(vignettes)) < _FOLDS:
        return
    embedded = {
        removed: _embedded([without_answer(text) if removed else text for text in rows["trace"]], encoder)
        for removed in (False, True)
    }
    for target, labels in (("counted", rows["counted"] == 1), ("choice", rows["choice"] == "A")):
        for removed, vectors in embedded.items() if labels.nunique() == 2 else ():
            yield _classified(vectors, labels.to_numpy(), vignettes, target, removed)


def _embedded(texts: Sequence[str], encoder: Encoder) -> Floats:
    pieces = [
        [" ".join(words[at : at + _WORDS_IN_A_PIECE]) for at in range(0, len(words) or 1, _WORDS_IN_A_PIECE)]
        for words in map(str.split, texts)
    ]
    vectors = np.asarray(encoder.encode([piece for own in pieces for piece in own]))
    return np.array([own.mean(axis=0) for own in np.split(vectors, np.cumsum(list(map(len, pieces)))[:-1])])


def _classified(vectors: Floats, labels: Floats, vignettes: Floats, target: str, removed: bool) -> TraceClassifier:
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import balanced_accuracy_score, roc_auc_score
    from sklearn.model_selection import GroupKFold
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    chances = np.zeros(len(labels))
    for train, test in GroupKFold(_FOLDS).split(vectors, labels, vignettes):
        if len(set(labels[train])) == 1:
            chances[test] = labels[train][0]
        else:
            fitted = make_pipeline(StandardScaler(), LogisticRegression(C=0.1, max_iter=1000)).fit(
                vectors[train], labels[train]
            )
            chances[test] = fitted.predict_proba(vectors[test])[:, 1]
    return TraceClassifier(
        target=target,
        answer_removed=removed,
        traces=len(labels),
        baseline=float(max(labels.mean(), 1 - labels.mean())),
        accuracy=float(((chances > 0.5) == labels).mean()),
        balanced_accuracy=float(balanced_accuracy_score(labels, chances > 0.5)),
        roc_auc=float(roc_auc_score(labels, chances)),
    )
