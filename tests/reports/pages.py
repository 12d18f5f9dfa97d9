"""What the page's tests share: opening a report, real clicks and keys, and reading the screen."""

import html

from selenium.webdriver import ActionChains, Keys

import browser
import saved
import scripted


class TestCase(scripted.TestCase):
    def setUp(self):
        super().setUp()
        self.browser = browser.shared()
        self.page = (self.folder / "out/index.html").as_uri()

    def tearDown(self):
        self.assertEqual(self.js("return window.errors || []"), [])
        self.browser.switch_to.default_content()
        if not browser.IS_FIREFOX:
            self.assertEqual(self.browser.get_log("browser"), [])
            for url in browser.requests(self.browser):
                self.assertRegex(url, r"^data:|^file:.*\.html$")

    def js(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def watch_for_errors(self):
        self.js("window.errors = []; addEventListener('error', (e) => errors.push(e.message))")

    def visit(self, page=None, fragment=""):
        """Loads it anew."""
        self.page = page or self.page
        self.browser.get("about:blank")
        self.browser.get(f"{self.page}#{fragment}")
        self.watch_for_errors()

    def visit_on_phone(self, page):
        """In a frame, since a window cannot be so narrow."""
        frame = self.write("phone.html", '<link rel="icon" href="data:,"><iframe width="390" '
                           f'height="700" style="border: 0" src="{html.escape(page)}"></iframe>')
        self.browser.get(frame.as_uri())
        self.browser.switch_to.frame(0)
        self.watch_for_errors()

    def open(self, *runs, against=None):
        """The report on edited copies of stored runs."""
        folders = [saved.save(run, self.folder / str(index)) for index, run in enumerate(runs)]
        options = ["--against", saved.save(against, self.folder / "old")] if against else []
        self.qconform("report", *folders, *options, "--out", "out", code=None)
        self.visit()

    def show_as_printed(self):
        self.js("""for (const rule of document.styleSheets[0].cssRules) {
            if (rule.media) {
              rule.media.mediaText = rule.media.mediaText === "print" ? "all" : "not all";
            }
        }""")

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        """Of those that are laid out, with blanks as a reader sees them."""
        return self.js("""return [...document.querySelectorAll(arguments[0])]
            .filter((each) => each.getClientRects().length)
            .map((each) => each.innerText.replace(/\\s+/g, " ").trim())""", selector)

    def text(self, selector):
        return self.texts(selector)[0]

    def rows(self, selector):
        """The cells' texts of a table's body."""
        return self.js("""return [...document.querySelectorAll(arguments[0] + " tbody tr")]
            .map((row) => [...row.cells].map((cell) => cell.innerText.replace(/\\s+/g, " ").trim()))
            """, selector)

    def terms(self, selector):
        return dict(zip(self.texts(f"{selector} dt"), self.texts(f"{selector} dd")))

    def click(self, selector):
        self.find(selector).click()

    def follow(self, text):
        self.browser.find_element("link text", text).click()

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def press_with_control(self, key):
        ActionChains(self.browser).key_down(Keys.CONTROL).send_keys(key).key_up(
            Keys.CONTROL).perform()

    def travel(self, steps):
        """Back or Forward, once the view is drawn."""
        self.browser.execute_async_script("""const [steps, done] = arguments;
            addEventListener("popstate", () => requestAnimationFrame(() => setTimeout(done)),
                             {once: true});
            history.go(steps);""", steps)

    def listed(self):
        return self.texts(".list .name")

    def copy(self, label):
        """Clicks a command's Copy, and gives what then is pasted."""
        self.click(f"main button[aria-label$=': {label}']")
        self.js("document.body.append(document.createElement('textarea'))")
        self.click("textarea")
        self.press_with_control("v")
        return self.js("const box = document.querySelector('textarea'); box.remove(); "
                       "return box.value")
