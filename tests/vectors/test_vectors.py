"""The vectors are read as a porter would read them: from the file, by its stated rules."""

import inspect
import json
from collections import defaultdict
from functools import cached_property
from itertools import product

import numpy as np
import pytest

import physics
from physics_book import cli
from physics_book.vectors.document import SUITES, as_json
from tests.vectors import collision_oracles, formula_oracles, jacobian_oracles

ORACLES = formula_oracles.ORACLES | collision_oracles.ORACLES | jacobian_oracles.ORACLES
# Where the oracle is the less exact: it differentiates, searches, or is another method.
ORACLE_ERROR = {
    ("mechanics.tumble", "orientation"): 1e-4,
    ("mechanics.tumble", "angular_velocity"): 1e-4,
    ("geometry.support", "result"): 1e-7,
    ("geometry.raycast", "distance"): 1e-6,
    ("geometry.raycast", "point"): 1e-5,
    ("geometry.raycast", "normal"): 1e-3,
    **dict.fromkeys(product(jacobian_oracles.JACOBIANS, physics.mechanics.Jacobian._fields), 1e-9),
}
ALWAYS_ZERO = {f"mechanics.{name}_jacobian": ["linear"] for name in ("rotation", "twist", "swing")}
PRODUCTS = {"Quat.__mul__": "Quat.times", "Mat3.__matmul__": "Mat3.times_matrix"}


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    out = tmp_path_factory.mktemp("vectors") / "vectors.json"
    assert cli.main(["vectors", "--out", str(out)]) == 0
    return out.read_text(encoding="ascii")


@pytest.fixture(scope="module")
def document(text):
    return json.loads(text, parse_constant=pytest.fail)


@pytest.fixture(scope="module")
def suites(document):
    return {suite["name"]: suite for suite in document["suites"]}


def arrays(value):
    if isinstance(value, dict):
        return {name: arrays(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(arrays, value)) if value and isinstance(value[0], dict) else np.array(value)
    return value


def agree(got, expected, compare, tolerance):
    got, expected = np.array(got, float), np.array(expected, float)
    if got.size == expected.size == 0:
        return True
    if got.shape != expected.shape:
        return False
    if compare == "up_to_sign":
        return any(agree(side * got, expected, "value", tolerance) for side in (1, -1))
    if compare == "any_order":
        near = np.array([[agree(a, b, "value", tolerance) for b in expected] for a in got])
        return near.any(axis=0).all() and near.any(axis=1).all()
    return (abs(got - expected) <= tolerance * np.maximum(1, abs(expected))).all()


@pytest.mark.parametrize("name", [suite.name for suite in SUITES])
def test_an_independent_answer_passes(suites, name):
    wrong = []
    for number, case in enumerate(suites[name]["cases"]):
        answer = ORACLES[name](**arrays(case["input"]))
        answer = answer if isinstance(answer, dict) else {"result": answer}
        assert case["expected"]
        for field, expected in case["expected"].items():
            rule, got = suites[name]["fields"][field], answer.get(field, np.nan)
            if isinstance(got, collision_oracles.Such):
                right = got.holds(np.array(expected))
            else:
                tolerance = ORACLE_ERROR.get((name, field), rule["tolerance"])
                right = agree(got, expected, rule["compare"], tolerance)
            if not right:
                wrong.append(f"case {number} ({case['label']}), {field}: {expected} against {got}")
    assert not wrong, "\n".join(wrong)


def public_formulas():
    """Functions, and the methods of classes. Fields hold no formula, nor do + - * / by parts."""
    for part in "maths", "mechanics", "geometry", "broadphase":
        module = getattr(physics, part)
        for name in module.__all__:
            if not inspect.isclass(cls := getattr(module, name)):
                yield f"{part}.{name}"
                continue
            for member in dir(cls):
                found = inspect.getattr_static(cls, member)
                written = isinstance(found, property | cached_property | staticmethod | classmethod)
                if f"{name}.{member}" in PRODUCTS:
                    yield f"{part}.{PRODUCTS[f'{name}.{member}']}"
                elif not member.startswith("_") and (written or inspect.isfunction(found)):
                    shape = physics.geometry.Shape
                    inherited = issubclass(cls, shape) and hasattr(shape, member)
                    yield f"{part}.{'Shape' if inherited else name}.{member}"


def test_each_public_formula_has_vectors_or_a_reason(document, suites):
    public, omitted = set(public_formulas()), document["omitted"].keys()
    assert public - suites.keys() == omitted
    assert all(document["omitted"].values())
    assert len(suites) == len(document["suites"])


def test_no_constant_answer_passes_a_suite(suites):
    for name, suite in suites.items():
        answers = defaultdict(set)
        for case in suite["cases"]:
            for field, value in case["expected"].items():
                answers[field].add(repr(value))
        constant = [field for field, values in answers.items() if len(values) < 2]
        assert constant == ALWAYS_ZERO.get(name, []), name


def test_version_1_of_the_format(document, suites):
    assert list(document) == ["format", "version", "seed", "conventions", "omitted", "suites"]
    assert [document[key] for key in ("format", "version")] == ["physics-book-vectors", 1]
    for suite in suites.values():
        assert list(suite) == ["name", "summary", "fields", "cases"]
        assert all(list(case) == ["label", "input", "expected"] for case in suite["cases"])
    assert suites["geometry.collide"]["fields"]["points"] == {
        "compare": "any_order",
        "tolerance": 1e-3,
    }
    assert suites["geometry.collide"]["cases"][0] == {
        "label": "balls that just touch",
        "input": {
            "shape_a": {"type": "sphere", "radius": 1},
            "pose_a": {"position": [0, 0, 0], "orientation": [1, 0, 0, 0]},
            "shape_b": {"type": "sphere", "radius": 1},
            "pose_b": {"position": [2, 0, 0], "orientation": [1, 0, 0, 0]},
        },
        "expected": {"hit": True, "depth": 0, "normal": [1, 0, 0], "points": [[1, 0, 0]]},
    }


def test_the_seed_alone_decides_the_cases(text, document):
    assert as_json(0) == text
    for ours, other in zip(document["suites"], json.loads(as_json(1))["suites"], strict=True):
        assert ours["cases"] != other["cases"] or ours["name"] == "geometry.KDOP.directions"


def test_an_existing_file_is_kept(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "vectors.json").write_text("mine")
    assert cli.main(["vectors"]) == 1
    assert "--force" in capsys.readouterr().err
    assert (tmp_path / "vectors.json").read_text() == "mine"
