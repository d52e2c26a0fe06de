"""Fitted scikit-learn estimators as the class."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

import daexact as dx
from tests.compare import twins


def frames():
    rng = np.random.default_rng(0)
    for shift in (0, 1):
        x = rng.normal(shift, 1, 40).round(3)
        kinds, labels = (
            rng.choice(["a", "b"], 40),
            np.array(["lo", "mid", "hi"])[np.digitize(x, [0, 1])],
        )
        yield pd.DataFrame({"kind": kinds, "y": labels, "x": x, "u": rng.random(40).round(3)})


def expected(models, samples):
    rows = [list(zip(*(model.predict(each) for model in models), strict=True)) for each in samples]
    return twins.divergences("table", *rows)


def test_arrays_go_to_the_models_as_they_are():
    target, source = frames()
    x = [each[["x", "u"]].to_numpy() for each in (target, source)]
    models = [
        DecisionTreeClassifier(max_depth=k, random_state=0).fit(x[1], source.y) for k in (1, 3)
    ]
    result = dx.compare(target=x[0], source=x[1], source_labels=source.y, hypotheses=models)
    assert (result.dh, result.hdh) == expected(models, x)
    assert result.risks.source_best.hypothesis["model"] == "DecisionTreeClassifier 2"
    options = {"columns": ["x", "u"], "hypotheses": models}
    assert dx.compare(target=target, source=source[["u", "x"]], **options).hdh == result.hdh


@pytest.mark.parametrize("form", ["pandas", "polars", "file", "one frame"])
def test_a_pipeline_gets_the_columns_that_it_was_fitted_on(tmp_path, form):
    target, source = samples = list(frames())
    encoder = make_column_transformer((OneHotEncoder(), ["kind"]), remainder="passthrough")
    deep = make_pipeline(encoder, DecisionTreeClassifier(random_state=0))
    models = {
        "deep": deep.fit(source[["x", "kind"]], source.y),
        "flat": DecisionTreeClassifier(max_depth=1).fit(source[["u"]], source.y),
    }
    rows = [
        list(zip(*(m.predict(each[m.feature_names_in_]) for m in models.values()), strict=True))
        for each in samples
    ]
    given = {"target": target, "source": source}
    if form == "polars":
        given = {role: pl.from_pandas(frame) for role, frame in given.items()}
    elif form == "file":
        for role in given:
            given[role].to_csv(tmp_path / role, index=False)
            given[role] = tmp_path / role
    elif form == "one frame":
        both = pd.concat([source.assign(site="s"), target.assign(site="t")])
        given = {"data": both, "by": "site", "target": "t"}
    result = dx.compare(**given, label="y", hypotheses=models)
    assert (result.dh, result.hdh) == twins.divergences("table", *rows)
    assert result.risks.source_best.source_risk == 0


def test_models_may_read_texts_or_give_scores():
    texts = ["good film", "bad film", "good", "bad"]
    model = make_pipeline(CountVectorizer(), MultinomialNB()).fit(texts, [1, 0, 1, 0])
    assert dx.compare(target=["so good", "good"], source=texts, hypotheses=model).dh == 0.5
    line = LinearRegression().fit([[0], [1]], [0, 1])
    samples = {"target": [[0.2], [0.3], [0.4]], "source": [[0.7], [0.9]], "hypotheses": [line]}
    assert dx.compare(**samples, positive=">0.5").dh == 1
    with pytest.raises(dx.InvalidInput, match="Say which are positive"):
        dx.compare(**samples)


def test_a_model_that_cannot_predict_is_named():
    with pytest.raises(dx.InvalidInput, match=r"'raw' cannot predict on target.*not fitted"):
        dx.compare(target=[[1]], source=[[2]], hypotheses={"raw": DecisionTreeClassifier()})
    model = DecisionTreeClassifier().fit(pd.DataFrame({"age": [0, 1]}), [0, 1])
    with pytest.raises(dx.InvalidInput, match="was fitted on 'age', but the columns"):
        dx.compare(target={"x": [1]}, source={"x": [1]}, hypotheses=model)
