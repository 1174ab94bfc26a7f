"""Working the page in a browser."""

from axe_playwright_python.base import AXE_SCRIPT, AxeResults

from tests.web.teacher import until

# Only the violations are sent back, as the list of what passed is long.
_AXE = """async () => {
  const { violations } = await axe.run({ iframes: false, resultTypes: ["violations"] });
  return { violations };
}"""


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def choose_file(page, label, name, data):
    page.get_by_label(label).set_input_files({"name": name, "mimeType": "", "buffer": data})


def download(page, name):
    with page.expect_download() as waiting:
        page.get_by_role("link", name=name).click()
    return waiting.value.path().read_bytes()


def is_accessible(page):
    """On a wide light screen and on a narrow dark one. The papers have tests of their own."""
    page.wait_for_load_state()
    if not page.evaluate("'axe' in window"):  # loading it takes longer than running it
        page.evaluate(AXE_SCRIPT)
    for width, scheme in ((320, "dark"), (1280, "light")):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        page.evaluate("async () => { document.body.offsetHeight; await document.fonts.ready }")
        result = AxeResults(page.evaluate(_AXE))
        assert result.violations_count == 0, result.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


class Gate:
    """Requests for `route` wait here until the test lets them go on."""

    def __init__(self, page, route):
        self.page, self.waiting, self.is_open = page, [], False
        page.route(f"**/{route}", lambda request: self._arrive(request))

    def _arrive(self, request):
        if self.is_open:
            request.continue_()
        else:
            self.waiting.append(request)

    def wait(self):
        until(lambda: self.page.evaluate("true") and self.waiting)  # Playwright listens in a call

    def let_one_through(self):
        self.wait()
        self.waiting.pop().continue_()

    def open(self):
        self.wait()
        self.is_open = True
        self.let_one_through()
