"""The checks that every model passes. None is excused."""

import copy
import inspect
import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest
from model_cases import CASES
from polars.testing import assert_frame_equal
from sklearn.base import clone
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

import playprint as pp
from playprint.loading import MODELS
from playprint.model import from_file
from playprint.storage.model_file import read_model_file


@pytest.fixture(scope="module", params=CASES, ids=lambda case: case.name)
def case(request):
    return request.param


@pytest.fixture(scope="module")
def model(case):
    return case.fit()


def assert_same(case, first, second):
    answers = ([*case.answers(each), *case.vectors(each)] for each in (first, second))
    for one, other in zip(*answers, strict=True):
        assert_frame_equal(one, other, check_exact=True)


def test_every_kind_of_model_is_checked():
    assert {case.model for case in CASES} == set(MODELS)


def test_the_constructor_takes_keywords_only(case):
    kinds = {each.kind for each in inspect.signature(case.model).parameters.values()}
    assert kinds == {inspect.Parameter.KEYWORD_ONLY}


@pytest.mark.parametrize("setting", [{"method": "best"}, {"seed": -1}, {"seed": "one"}])
def test_a_bad_setting_is_named(case, setting):
    with pytest.raises(pp.InputError, match=next(iter(setting))):
        case.model(**setting)


def test_an_unfitted_model_says_so(case, tmp_path):
    with pytest.raises(pp.NotFittedError, match="call fit"):
        case.answers(case.model(method=case.method))
    with pytest.raises(pp.NotFittedError):
        case.model(method=case.method).save(tmp_path / "m.playprint")
    with pytest.raises(pp.NotFittedError):
        case.model(method=case.method).vectors(case.table)


def test_the_params_are_the_constructors_keywords(case):
    params = case.model(**case.settings).get_params()
    assert list(params) == list(inspect.signature(case.model).parameters)
    for name, value in case.settings.items():
        assert params[name] == (params[name] | value if name == "paper" else value)


def test_a_clone_has_the_settings_and_fits_to_the_same_answers(case):
    def fitted(model):
        return model.fit(**case.training(0.2), **dict(case.roles))

    original = case.model(**case.settings)
    before, after = clone(original), clone(fitted(original))
    for each in (before, after):
        assert (type(each), each.get_params()) == (case.model, original.get_params())
        with pytest.raises(pp.NotFittedError):
            each.summary()
    assert_same(case, original, fitted(after))


def test_setting_params_leaves_nothing_of_the_fit(case, model):
    def state(model):
        return {name: pickle.dumps(each) for name, each in model.__getstate__().items()}

    used = copy.deepcopy(model)
    case.answers(used)
    assert used.set_params(**case.settings) is used
    assert state(used) == state(case.model(**case.settings))
    with pytest.raises(pp.NotFittedError):
        case.answers(used)


def test_params_that_are_not_named_stay(case):
    model = case.model(**case.settings)
    assert model.get_params() | {"seed": 8} == model.set_params(seed=8).get_params()


def test_a_bad_param_leaves_the_model_as_it_was(case, model):
    other = copy.deepcopy(model)
    for name in ("method", "depth"):
        with pytest.raises(pp.InputError, match=name):
            other.set_params(seed=1, **{name: "best"})
    assert other.get_params() == model.get_params()
    assert_same(case, model, other)


def test_the_repr_says_whether_a_model_is_fitted(case, model):
    call = repr(clone(model))
    assert call.startswith(f"{case.model.__name__}(method={case.method!r}, seed=0")
    assert "fitted" not in call
    assert repr(model).startswith(f"<{call}, fitted")


def test_vectors_are_keys_and_then_numbers_that_can_be_clustered(case, model):
    spaces = []
    for vectors in case.vectors(model):
        keys = vectors.select(pl.col(pl.String))
        points = vectors.drop(keys.columns)
        assert vectors.columns == [*keys.columns, *points.columns]
        assert {"game", "player", "episode"} >= set(keys.columns)
        assert not keys.is_duplicated().any()
        assert set(points.dtypes) == {pl.Float64}
        assert np.isfinite(points.to_numpy()).all()
        assert set(pp.clustering.ward(points, 2)) == {0, 1}
        assert set(KMeans(2, random_state=0).fit_predict(points)) == {0, 1}
        spaces.append(points.columns)
    assert spaces[0] == spaces[-1]


def test_a_vector_does_not_depend_on_the_rest_of_the_table(case, model):
    key = "game" if "game" in case.table else "episode" if "episode" in case.table else "player"
    last = pl.col(key) == case.table[key][-1]
    alone, among = model.vectors(case.table.filter(last)), model.vectors(case.table).filter(last)
    assert_frame_equal(alone, among, abs_tol=1e-3)


def test_vectors_learn_nothing(case, model, tmp_path):
    model.save(tmp_path / "before")
    case.vectors(model)
    model.save(tmp_path / "after")
    assert (tmp_path / "after").read_bytes() == (tmp_path / "before").read_bytes()


def test_vectors_take_the_role_keywords(case, model):
    key = "game" if "game" in case.table else "player" if case.has_players else "episode"
    found = model.vectors(case.table.rename({key: "id"}), columns={key: "id"})
    assert_frame_equal(found, model.vectors(case.table))


def test_vectors_of_a_wrong_table_are_refused(model):
    with pytest.raises(pp.InputError):
        model.vectors(pl.DataFrame({"nonsense": [1]}))


@pytest.mark.parametrize("threads", [1, 3])
def test_the_same_seed_gives_the_same_file_on_any_threads(
    case, model, threads, monkeypatch, tmp_path
):
    monkeypatch.setenv("PLAYPRINT_THREADS", str(threads))
    with threadpool_limits(threads):
        case.fit().save(tmp_path / "again")
    model.save(tmp_path / "first")
    assert (tmp_path / "again").read_bytes() == (tmp_path / "first").read_bytes()


@pytest.mark.filterwarnings("ignore:.*went back in time")
def test_the_order_of_rows_and_columns_changes_nothing(case, model):
    def shuffled(frame):
        return frame.select(frame.columns[::-1]).sample(fraction=1, shuffle=True, seed=0)

    assert_same(case, model, case.fit(change=shuffled))


def test_pandas_frames_give_the_same_model(case, model):
    import pandas as pd

    assert_same(case, model, case.fit(change=lambda f: pd.DataFrame(f.to_dict(as_series=False))))


def test_a_saved_model_answers_alike(case, model, tmp_path):
    model.save(tmp_path / "m.playprint")
    loaded = pp.load(tmp_path / "m.playprint")
    assert (repr(loaded), loaded.summary()) == (repr(model), model.summary())
    assert_same(case, model, loaded)


def test_copies_answer_alike(case, model):
    assert_same(case, model, copy.deepcopy(model))
    assert_same(case, model, pickle.loads(pickle.dumps(model)))


def test_a_second_fit_forgets_the_first(case, model):
    assert_same(case, model, case.fit(0.2).fit(**case.training(1.0), **dict(case.roles)))


def test_a_failed_fit_leaves_the_model_as_it_was(case, model):
    other = copy.deepcopy(model)
    with pytest.raises(pp.InputError):
        other.fit(pl.DataFrame({"nonsense": [1]}))
    assert_same(case, model, other)


def test_many_threads_can_ask_at_once(case, model):
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(case.answers, [model] * 4))
    assert all(each[0].equals(answers[0][0]) for each in answers)


def test_the_summary_is_plain_json(case, model):
    summary = json.loads(json.dumps(model.summary(), allow_nan=False))
    assert (summary["kind"], summary["method"]) == (case.model.kind, case.method)


def test_every_model_has_a_report(model, tmp_path):
    pp.write_report(model, tmp_path / "report.html")
    assert "<svg" in (tmp_path / "report.html").read_text(encoding="utf-8")


def arrays_in(node):
    """Each array's holder and key. Of a list of like parts, the first stands for all."""
    if isinstance(node, list):
        # A mapping's item is a pair, whose first half is its name.
        for item in node[:1] if node and not isinstance(node[0], str) else node:
            yield from arrays_in(item)
    for key, value in node.items() if isinstance(node, dict) else ():
        yield from [(node, key)] if isinstance(value, np.ndarray) else arrays_in(value)


def test_no_array_of_a_wrong_shape_or_index_reaches_a_kernel(case, model, tmp_path):
    model.save(tmp_path / "m.playprint")
    contents = read_model_file(tmp_path / "m.playprint")
    places, refused = list(arrays_in(contents.state)), 0
    for holder, key in places:
        array = holder[key]
        wrong = [array[..., None], array.astype(np.float16 if array.dtype == bool else bool)]
        if array.dtype.kind == "f" and array.size:
            wrong.append(np.full_like(array, np.nan))
        for holder[key] in wrong:
            with pytest.raises(pp.ModelFileError, match="damaged"):
                from_file(case.model, contents, "m")
        # Some of these are merely another model, which must then work.
        doubtful = [array[:-1], array[..., :-1]]
        if array.dtype.kind == "i":
            doubtful += [array + 10**8, array - 10**8]
        for holder[key] in doubtful:
            try:
                loaded = from_file(case.model, contents, "m")
            except pp.ModelFileError:
                refused += 1
            else:
                assert len(case.answers(loaded)[0])
        holder[key] = array
    assert refused > len(places) > 5
