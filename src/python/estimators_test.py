import io
import json
import pickle
import subprocess

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import rbfn

RANDOM = np.random.default_rng(1)
X = RANDOM.normal(size=(80, 3))
Y = np.sin(X[:, 0]) + X[:, 1] ** 2 + 0.05 * RANDOM.normal(size=80)


def command(*arguments):
    return subprocess.run(["rbfn", *map(str, arguments)], check=True, capture_output=True,
                          text=True).stdout


@pytest.fixture
def farm():
    """A table with an identifier, categories, dates, times, a switch and missing cells."""
    random, rows = np.random.default_rng(2), 200
    frame = pd.DataFrame({
        "id": np.arange(rows),
        "rain": random.gamma(2, size=rows),
        "soil": pd.Categorical(random.choice(["sand", "Clay", "clay", "loam", None], rows)),
        "sown": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 99, rows), "D"),
        "hour": pd.to_datetime(random.integers(0, 24, rows), unit="h").time,
        "tilled": random.random(rows) < 0.5,
        "seeds": pd.array(random.integers(1, 9, rows), dtype="Int64")})
    frame["crop"] = (np.sqrt(frame.rain) + (frame.soil == "sand") + frame.sown.dt.dayofyear / 50
                     + frame.tilled + 0.1 * random.normal(size=rows))
    frame["grade"] = np.where(frame.crop > frame.crop.median(), "good", "poor")
    frame.loc[::9, "rain"] = frame.loc[3::20, "sown"] = frame.loc[4::30, "seeds"] = None
    frame.loc[5, ["crop", "grade"]] = None
    return frame


@pytest.mark.parametrize("estimator", [rbfn.RBFRegressor(), rbfn.RBFClassifier()])
def test_scikit_learns_own_checks(estimator):
    check_estimator(estimator)


def test_given_options_are_kernel_ridge():
    weights = np.linspace(0.5, 2, len(X))
    ours = rbfn.RBFRegressor(gamma=0.5, lambda_=0.1, degree=-1).fit(X, Y, weights)
    theirs = KernelRidge(kernel="rbf", gamma=0.5, alpha=0.1).fit(X, Y, weights)
    assert ours.predict(X / 2) == pytest.approx(theirs.predict(X / 2), abs=1e-10)
    assert (ours.kernel_, ours.n_centers_, ours.regularization_) == ("gaussian", 80, 0.1)


def test_options_take_lists_points_and_mappings_and_are_checked_by_the_library():
    model = rbfn.RBFRegressor(epsilon=np.float32([1, 2, 0.5]), centers=X[:7], no_loo=True).fit(X, Y)
    assert (model.epsilon_.tolist(), model.n_centers_) == ([1, 2, 0.5], 7)
    model = rbfn.RBFRegressor(periodic={"x1": 10}).fit(X, Y)
    assert model.predict(X + [10, 0, 0]) == pytest.approx(model.predict(X))
    with pytest.raises(ValueError, match="lambda = -1"):
        rbfn.RBFRegressor(lambda_=-1).fit(X, Y)
    with pytest.raises(TypeError, match="alpha"):
        rbfn.RBFRegressor(alpha=1)
    assert "a number means k-means" in rbfn.RBFClassifier.__doc__


def test_a_search_in_other_processes_finds_the_width():
    search = GridSearchCV(make_pipeline(StandardScaler(), rbfn.RBFRegressor()),
                          {"rbfregressor__gamma": [100, 0.2]}, n_jobs=2).fit(X, Y)
    assert search.best_params_ == {"rbfregressor__gamma": 0.2}


def test_several_targets_have_deviations_intervals_and_gradients():
    model = rbfn.RBFRegressor().fit(X, np.column_stack([Y, -3 * Y]))
    values, deviations = model.predict(X, return_std=True)
    assert deviations[:, 1] == pytest.approx(3 * deviations[:, 0])
    assert model.predict_interval(X)[1] == pytest.approx(values + 1.959964 * deviations)
    step = np.array([0, 1e-3, 0])  # A shorter step magnifies the rounding of the predictions.
    assert model.gradient(X)[:, :, 1] == pytest.approx(
        (model.predict(X + step) - model.predict(X - step)) / 2e-3, abs=1e-5)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("target, other", [("crop", "grade"), ("grade", "crop")])
def test_a_frame_gives_the_commands_fit_and_files_pass_both_ways(farm, tmp_path, target, other):
    table, theirs, ours = tmp_path / "farm.csv", tmp_path / "a.json", tmp_path / "b.cbor"
    farm.drop(columns=other).to_csv(table, index=False)
    inputs = farm.drop(columns=[target, other])
    report = json.loads(command("fit", table, "--json", "-o", theirs))
    classifies = target == "grade"
    model = (rbfn.RBFClassifier() if classifies else rbfn.RBFRegressor()).fit(inputs, farm[target])
    model.save(ours)
    assert (model.rows_, model.kernel_) == (report["rows"], report["kernel"])

    def answers(estimator, frame):
        return estimator.predict_proba(frame)[:, -1] if classifies else estimator.predict(frame)

    expected = answers(model, inputs)
    for path in theirs, ours:
        text = command("predict", path, table, *["--probabilities"][:classifies])
        assert pd.read_csv(io.StringIO(text)).iloc[:, -1].to_numpy() == pytest.approx(expected)
        assert answers(rbfn.load(path), pd.read_csv(table).iloc[:, ::-1]) == pytest.approx(expected)
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(inputs), model.predict(inputs))
    assert np.array_equal(rbfn.load(ours).predict(inputs), model.predict(inputs))


def test_rows_that_training_does_not_cover_get_a_warning_and_no_made_up_number(farm):
    inputs = farm[["rain", "soil", "tilled"]].astype({"soil": object, "tilled": float})
    new = inputs.head(3).assign(soil=["peat", "sand", "sand"], tilled=[1, np.nan, 0])
    with pytest.warns(UserWarning) as notes:
        values = rbfn.RBFRegressor().fit(inputs, farm.crop).predict(new)
        labels = rbfn.RBFClassifier().fit(inputs, farm.grade).predict(new)
    assert np.isnan(values).tolist() == [label is None for label in labels] == [False, True, False]
    for words in "missing target", "'peat' in 'soil'", "no answer for 1 row", "are one label":
        assert any(words in str(note.message) for note in notes), words
    with pytest.raises(ValueError, match="missing cell"):
        rbfn.RBFRegressor(strict=True).fit(inputs, farm.rain.fillna(0))


def test_labels_keep_their_type_and_a_class_without_weight_gets_no_probability(tmp_path):
    labels = np.array([10, 30, 20])[np.digitize(X[:, 0], [-0.5, 0.5])]
    model = rbfn.RBFClassifier().fit(X, labels, sample_weight=labels != 20)
    assert model.predict_proba(X)[:, 1].max() == 0
    assert np.array_equal(model.predict(X)[labels != 20], labels[labels != 20])
    clone(model).fit(X, labels).save(tmp_path / "m.json")
    assert rbfn.load(tmp_path / "m.json").classes_.tolist() == [10, 20, 30]
    (tmp_path / "m.json").write_text("{}")
    with pytest.raises(ValueError, match="no usable model file"):
        rbfn.load(tmp_path / "m.json")
