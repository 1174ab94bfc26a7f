"""One sheet, from its recipe to its grades, in Firefox.

Playwright sends a command that Firefox ESR does not know, so this one test uses Selenium.
"""

import shutil

import pytest

from tests.conftest import LOCK_TIMEOUT
from tests.web.teacher import CLASS, RECIPE

webdriver = pytest.importorskip("selenium.webdriver")
errors = pytest.importorskip("selenium.common.exceptions")
ui = pytest.importorskip("selenium.webdriver.support.ui")

FIREFOX = shutil.which("firefox") or shutil.which("firefox-esr")
DRIVER = shutil.which("geckodriver")
pytestmark = pytest.mark.skipif(
    not (FIREFOX and DRIVER), reason="It needs Firefox and geckodriver."
)
SETTLED = "return document.readyState === 'complete' && document.fonts.status === 'loaded'"


class Firefox:
    """Each step is tried until the page is ready for it."""

    def __init__(self, driver):
        self.driver = driver
        not_yet = [errors.StaleElementReferenceException, errors.InvalidElementStateException]
        not_yet += [errors.ElementNotInteractableException, errors.ElementClickInterceptedException]
        self._wait = ui.WebDriverWait(driver, LOCK_TIMEOUT / 1000, 0.1, not_yet)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def click(self, selector):
        """Not before the page has its fonts, which move what is on it."""

        def clicked(driver):
            element = self.find(selector)
            return driver.execute_script(SETTLED) and (element.click() or True)

        self._wait.until(clicked)

    def type(self, selector, text):
        self._wait.until(lambda _: self.find(selector).send_keys(str(text)) or True)

    def shows(self, selector, text):
        self._wait.until(lambda _: text in self.find(selector).text, f"{selector} lacks {text!r}")


@pytest.fixture
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = FIREFOX
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(DRIVER)) as driver:
        driver.set_window_size(1280, 900)
        yield Firefox(driver)


def test_firefox_goes_from_a_recipe_to_grades(firefox, url, tmp_path):
    files = {"sheet.toml": RECIPE.encode(), "class.csv": CLASS}
    files["answers.csv"] = b"id,1,2,3\n00417,42,0,It is fun\n"
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    firefox.driver.get(url)
    firefox.shows("#totals", "questions")
    firefox.type("[data-upload='draft/start/upload']", tmp_path / "sheet.toml")
    firefox.shows("#totals", "7 points")
    firefox.type("[data-upload='draft/roster']", tmp_path / "class.csv")
    firefox.shows("#who", "Ann Lee")
    firefox.type("#rows li:not(.section) input", ",5")  # after the 2
    firefox.driver.refresh()
    firefox.shows("#totals", "7.5 points")

    firefox.click("#make")
    firefox.click("#steps [data-step=scan]")
    firefox.type("#responses [data-upload]", tmp_path / "answers.csv")
    firefox.click("#review a[href*=waiting]")
    firefox.type(".answer [name=points]", "0,5")
    firefox.click(".done-bar a")
    firefox.shows("#marking", "Every total is complete.")
    firefox.click("#review a[href$='regrade?part=2']")
    firefox.click("[value=full]")
    firefox.click(".regrade button")
    firefox.shows("#effects", "Ann Lee 3 of 7.5 5 of 7.5")
    firefox.click("#effects button")
    firefox.shows("#review", "Everyone gets full marks for 2.")
    firefox.click("#steps [data-step=return]")
    firefox.shows("#grades", "5 of 7.5")
