import pytest

from physics import solvers


@pytest.fixture(params=[solvers.Accurate(), solvers.Simple()], ids=["Accurate", "Simple"])
def solver(request):
    return request.param
