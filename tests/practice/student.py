"""A student at a practice page that was opened from disk."""

import json
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from axe_playwright_python.base import AXE_SCRIPT

from tests.conftest import LOCK_TIMEOUT

BANK = Path(__file__).parent / "bank"
STORAGE_KEY = "quizgen-practice"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}

_WATCH = """() => {
  const main = document.querySelector("main");
  window.redrawn = new Promise((done) => new MutationObserver(done).observe(main, {childList: 1}));
}"""
# A formula's width, and so whether it scrolls, is known a frame after its font has come.
_SETTLED = """async () => {
  document.body.offsetHeight;
  await document.fonts.ready;
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
}"""
# The page shuffles a test. Here it does so in the same way every time.
_SEEDED = """{
  let state = 20170612;
  Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647;
}"""
_AXE = """async (contrast) => {
  const { violations } = await axe.run(document, {
    runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
    rules: { "color-contrast": { enabled: contrast } },
    resultTypes: ["violations"],
  });
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`);
}"""


class Student:
    def __init__(self, page):
        self.page = page

    def open(self, path):
        self.page.goto(path.as_uri())
        self.page.wait_for_selector("h1[tabindex]")

    def reload(self):
        self.page.reload()
        self.page.wait_for_selector("h1[tabindex]")

    @contextmanager
    def moving(self):
        """Wait until what is done inside has brought up a new screen."""
        self.page.evaluate(_WATCH)
        yield
        self.page.wait_for_function("() => window.redrawn.then(() => true)")

    def visit(self, *words):
        with self.moving():
            address = "#/" + "/".join(quote(str(word), safe="") for word in words)
            self.page.evaluate("(address) => { location.hash = address }", address)

    def follow(self, text):
        with self.moving():
            self.page.locator("main").get_by_text(text, exact=True).click()

    def back(self):
        with self.moving():
            self.page.evaluate("history.back()")

    def part(self, index=0):
        return self.page.locator("form.task").nth(index)

    def press(self, name, index=0):
        self.part(index).get_by_role("button", name=name, exact=True).click()

    def fill(self, *entries, index=0):
        for at, entry in enumerate(entries):
            self.part(index).locator("input").nth(at).fill(str(entry))

    def answer(self, *entries, index=0):
        self.fill(*entries, index=index)
        self.press("Check", index)
        return self.feedback(index)

    def feedback(self, index=0):
        return " ".join(self.part(index).get_by_role("status").inner_text().split())

    def entries(self, index=0):
        return self.part(index).locator("input").evaluate_all("(all) => all.map((b) => b.value)")

    def states(self, index=0):
        cells = self.part(index).locator(".cell")
        return cells.evaluate_all("(all) => all.map((cell) => cell.dataset.state ?? '')")

    def title(self):
        return self.page.inner_text("h1")

    def text(self):
        return " ".join(self.page.inner_text("body").split())

    def stored(self):
        return json.loads(self.page.evaluate("(key) => localStorage.getItem(key)", STORAGE_KEY))

    def store(self, text):
        """Put `text` where progress is kept, and come back to the page."""
        self.page.evaluate("([key, text]) => localStorage.setItem(key, text)", [STORAGE_KEY, text])
        self.reload()

    def violations(self, *, contrast=True):
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE_SCRIPT)
        self.page.evaluate(_SETTLED)
        return self.page.evaluate(_AXE, contrast)

    def overflow(self):
        """How far the page scrolls sideways."""
        self.page.evaluate(_SETTLED)
        return self.page.evaluate("() => { scrollTo(9999, scrollY); return scrollX }")


@contextmanager
def student_at(browser, path, *, before="", **options):
    """Whatever they do, the page may make no request and put nothing on the console."""
    complaints = []
    with browser.new_context(offline=True, **options) as context:
        context.set_default_timeout(LOCK_TIMEOUT)
        context.add_init_script(_SEEDED)
        context.add_init_script(before)
        context.on("console", lambda message: complaints.append(message.text))
        context.on("weberror", lambda error: complaints.append(error.error.message))
        context.on("request", lambda r: r.is_navigation_request() or complaints.append(r.url))
        student = Student(context.new_page())
        student.open(path)
        yield student
    assert complaints == []
