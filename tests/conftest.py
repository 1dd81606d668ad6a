import os
import shutil
import subprocess
import sys
import sysconfig

import pytest
from hypothesis import settings

from tests.support import CHROMIUM_FLAGS, find_chromium, require

R_PACKAGES = ("car", "glmnet", "jsonlite", "leaps", "lmtest", "MASS", "nlme", "nortest", "pls")
R_PACKAGES += ("quantreg", "sandwich", "boot")

# Commands that the tests start must come from this environment, activated or not.
os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
# The suite runs one worker a core; more BLAS threads would only fight each other.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def close_figures():
    """A figure that one test leaves open would count as the next one's."""
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.fixture(scope="session")
def rscript():
    path = shutil.which("Rscript")
    require(path, "R is not installed")
    absent = f"cat(setdiff(c{R_PACKAGES}, .packages(all.available = TRUE)))"
    missing = subprocess.check_output([path, "-e", absent], encoding="utf-8")
    require(not missing, f"R lacks the packages {missing}")
    return path


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = find_chromium()
    require(path, "Chromium is not installed")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        yield chromium
        chromium.close()


def pytest_make_parametrize_id(val, argname):
    """A zip holds the time that it was made, and workers must agree on the tests' names."""
    return argname if isinstance(val, bytes) else None
