import math

import nbformat
import numpy as np
import pytest
import sympy as sp
from scipy.spatial.transform import Rotation

from physics.maths import Quat, Vec3
from physics_book import answer_to, check
from physics_book.exercises import Exercise, Result, quaternions
from tests.chapters.book import ROOT

STUB = "raise NotImplementedError"
RIGHT = "return orientation * axis_angle(Z_AXIS, angle)\n\nZ_AXIS = Vec3(0, 0, 1)"
theta = sp.Symbol("theta", positive=True)


def stub(*inputs):
    raise NotImplementedError


@pytest.mark.parametrize(("name", "answer"), [("rotate", stub), ("two_turns", ...)])
def test_an_untouched_stub_is_not_attempted(name, answer, page):
    check(f"quaternions.{name}", answer)
    markdown, metadata = page[0]
    assert markdown.startswith("○ **Not attempted.**")
    assert "<details><summary>Hint 1" in markdown
    assert "<details><summary>Worked solution" in markdown
    assert metadata["exercise"]["status"] == "not attempted"


def test_a_wrong_answer_shows_its_input_and_its_mistake(page):
    check("quaternions.roll_by", lambda q, angle: Quat.from_axis_angle((0, 0, 1), angle) * q)
    markdown, metadata = page[0]
    assert "orientation = Quat(0.707107, 0, 0.707107, 0)\nangle = 1.5708" in markdown
    assert metadata["exercise"]["status"] == "failed"
    assert "reversed" in metadata["exercise"]["mistake"]


@pytest.mark.parametrize(
    ("name", "answer", "detail"),
    [
        ("rotate", lambda q, v: q.oops, "yours raised  AttributeError"),
        ("rotate", lambda q: q, "yours raised  TypeError"),
        ("rotate", lambda q, v: None, "yours gave    None"),
        ("rotate", lambda q, v: np.full(3, np.nan), "yours gave    [nan"),
        ("rotate", lambda q, v: "abc", "yours gave    'abc'"),
        ("rotate", Vec3(1, 2, 3), "Pass the function itself"),
        ("two_turns", "2 * theta", "Give a sympy expression"),
        ("two_turns", None, "Give a sympy expression"),
        ("two_turns", sp.Symbol("phi"), "phi = "),
        ("two_turns", sp.Function("f")(theta), "yours gave    f("),
        ("two_turns", [theta, theta], "yours gave    ["),
    ],
)
def test_no_answer_stops_the_notebook_or_gets_a_false_diagnosis(name, answer, detail):
    result = quaternions.EXERCISES[name].judge(answer)
    assert (result.status, result.mistake) == ("failed", "")
    assert detail in result.detail


def test_a_pencil_answer_may_take_any_form():
    other_form = 4 * sp.asin(sp.sin(theta / 2) / sp.sqrt(2))
    assert quaternions.EXERCISES["two_turns"].judge(other_form) == Result("passed")


def test_an_answer_cannot_spoil_the_inputs():
    exercise = Exercise(solution=sum, cases=lambda random: [([1, 2],)], hints=[], explanation="")
    assert exercise.judge(lambda numbers: numbers.pop() + numbers.pop()) == Result("passed")


@pytest.mark.parametrize("name", ["rotate", "quaternion.rotate", "quaternions.spin"])
def test_an_unknown_name_lists_the_choices(name):
    with pytest.raises(ValueError, match=r"name must be.*quaternions"):
        check(name, stub)


def save_chapter(folder, body):
    notebook = nbformat.read(ROOT / "chapters" / "02_quaternions.ipynb", as_version=4)
    cell = next(cell for cell in notebook.cells if "def roll_by" in cell.source)
    cell.source = cell.source.replace(STUB, body)
    notebook.cells.insert(0, nbformat.v4.new_code_cell("%time 1"))
    nbformat.write(notebook, folder / "02_quaternions.ipynb")


def test_a_saved_right_answer_is_fetched_without_running_the_chapter(tmp_path, page):
    save_chapter(tmp_path, RIGHT)
    function = answer_to("quaternions.roll_by", folder=tmp_path)
    assert function is not quaternions.roll_by
    assert function(Quat(), math.pi) == pytest.approx((0, 0, 0, 1))
    assert ["your own" in markdown for markdown, _ in page] == [True]


@pytest.mark.parametrize(
    ("body", "why"),
    [
        (None, "not written it yet"),
        (STUB, "not written it yet"),
        ("return orientation", "does not pass"),
        ("return (", "SyntaxError"),
    ],
)
def test_the_solution_stands_in_and_says_why(body, why, tmp_path, page):
    if body:
        save_chapter(tmp_path, body)
    assert answer_to("quaternions.roll_by", folder=tmp_path) is quaternions.roll_by
    assert why in page[0][0]


def test_the_quaternion_solutions_agree_with_scipy():
    def rotation(q):
        return Rotation.from_quat(q, scalar_first=True)

    random = np.random.default_rng(1)
    for _ in range(30):
        p, q = (Quat(*random.normal(size=4)).normalised() for _ in range(2))
        a, b = (Vec3(*random.normal(size=3)).normalised() for _ in range(2))
        assert quaternions.rotate(3 * q, a) == pytest.approx(rotation(q).apply(np.array(a)))
        rolled = Rotation.from_rotvec(0.7 * np.array(q.rotate((0, 0, 1)))) * rotation(q)
        assert rotation(quaternions.roll_by(q, 0.7)).approx_equal(rolled)
        assert rotation(quaternions.halfway(p, q)).approx_equal(rotation([p, q]).mean())
        assert rotation(quaternions.aim(a, b)).approx_equal(Rotation.align_vectors([b], [a])[0])


def test_a_saved_answer_that_is_only_the_worked_solution_is_not_the_readers_own(tmp_path, page):
    source = """
from physics_book.exercises.quaternions import roll_by
check("quaternions.roll_by", roll_by)
"""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    nbformat.write(notebook, tmp_path / "02_quaternions.ipynb")
    answer_to("quaternions.roll_by", folder=tmp_path)
    assert "does not pass" in page[0][0]
