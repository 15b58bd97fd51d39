import os
import shutil

import pytest

from tests.browser.firefox import NEEDS_XVFB, find_firefox
from tests.browser.lab import find_chromium, open_lab


def skip_unless_in_ci(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def needs_chromium():
    if find_chromium() is None:
        skip_unless_in_ci("Chromium was not found; install it, or name it in $CHROMIUM")


@pytest.fixture(scope="session")
def needs_firefox():
    if find_firefox() is None:
        skip_unless_in_ci("Firefox was not found; install it, or name it in $FIREFOX")
    if NEEDS_XVFB and shutil.which("Xvfb") is None:
        skip_unless_in_ci("Xvfb was not found; install it, since Firefox needs it for WebGL")


@pytest.fixture(scope="module")
def lab(needs_chromium):
    with open_lab() as lab:
        yield lab
