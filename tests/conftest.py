import os
import random
import shutil
from types import SimpleNamespace

import pytest
from hypothesis import settings

from quizgen.errors import QuizgenError
from quizgen.render.weasy.engine import NO_PANGO

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

# Where this is set, every process that a test starts would compile all of quizgen again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "microsoft-edge")
# Chromium starts a renderer for its own toolbar in each new context, and a spare one: half a
# second for each test. This flag takes the place of Playwright's, so it repeats those features.
UNWANTED_FEATURES = """
    WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup PreloadTopChromeWebUI InitialWebUI
    WebUIReloadButton SpareRendererForSitePerProcess

    AimEnabled AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync
    DestroyProfileOnBrowserClose HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay
    MediaRouter NetworkTimeServiceQuerying OptimizationHints PaintHolding PreconnectToSearch
    SuppressFullscreenFromUnfocusedView TcpPortRandomizationWin ThirdPartyStoragePartitioning
"""
LOCK_TIMEOUT = 180_000  # milliseconds; a busy machine takes many times as long as an idle one


def pytest_itemcollected(item):
    """Let `-k "not needs_browser"` leave out the tests that need one."""
    if "browser" in item.fixturenames:
        item.extra_keyword_matches.add("needs_browser")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """Windows seldom has Pango, so a test of WeasyPrint's pages is skipped there without it."""
    try:
        return (yield)
    except QuizgenError as error:
        if os.name == "nt" and str(error) == NO_PANGO:
            pytest.skip("needs Pango")
        raise


@pytest.fixture(autouse=True)
def same_fresh_seeds(request, monkeypatch):
    """A test that gives no seed gets the same ones every time, so a failure can be repeated."""
    chance = random.Random(request.node.nodeid)
    secrets = SimpleNamespace(token_hex=lambda size: chance.randbytes(size).hex())
    monkeypatch.setattr("quizgen.problem.draw.secrets", secrets)


@pytest.fixture(scope="session")
def browser():
    """A real Chromium: the one in QUIZGEN_BROWSER, one on PATH, or Playwright's own."""
    from playwright.sync_api import sync_playwright

    path = os.environ.get("QUIZGEN_BROWSER") or next(
        filter(None, map(shutil.which, BROWSERS)), None
    )
    flags = ["--disable-quic", f"--disable-features={','.join(UNWANTED_FEATURES.split())}"]
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=flags)
        yield chromium
        chromium.close()
