"""index.html in a browser, with real clicks and keys."""

import base64
import copy
import re
import shlex

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select

import browser
import saved
import support


class PageTest(support.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = browser.start()
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self):
        super().setUp()
        self.page = (self.folder / "out/index.html").as_uri()
        self.failing = saved.load("failing")
        self.failures = saved.failures(self.failing)

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])
        asked = {url for url in browser.requests(self.browser) if not url.startswith("data:")}
        self.assertEqual(asked, {self.page})
        self.devtools("Emulation.clearDeviceMetricsOverride")
        self.devtools("Emulation.setEmulatedMedia")

    def devtools(self, method, **parameters):
        return self.browser.execute_cdp_cmd(method, parameters)

    def open(self, *runs):
        folders = [saved.save(run, self.folder / str(index)) for index, run in enumerate(runs)]
        self.qconform("report", *folders, "--out", "out", code=None)
        self.browser.get(self.page)

    def open_both(self):
        self.open({**saved.load("passing"), "label": "good"}, self.failing)

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        return [found.text for found in self.browser.find_elements("css selector", selector)]

    def settle(self):
        """A view is drawn in the task after the one that changed the URL."""
        self.browser.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")

    def click(self, selector):
        self.find(selector).click()
        self.settle()

    def follow(self, text):
        self.browser.find_element("link text", text).click()
        self.settle()

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()
        self.settle()

    def listed(self):
        return self.texts(".list .name")

    def test_a_driver_that_ran_nothing_keeps_the_headline_from_passing(self):
        good = saved.load("passing")
        idle = saved.with_statuses(good, *["Skip"] * len(good["cases"]))
        self.open(good, {**idle, "label": "idle"})
        self.assertIn("The gate fails on 1 of 2 drivers", self.find("main h1").text)
        self.assertIn("The gate covers these ops: conv.", self.find("main .scope").text)

    def test_failures_among_added_cases_stand_apart(self):
        good = saved.load("passing")
        added = {**self.failures[0], "name": "linear.new", "since": 2}
        new = saved.with_cases({**good, "suite_version": 2}, [*good["cases"], added])
        self.qconform("report", saved.save(new, self.folder / "new"),
                      "--against", saved.SAMPLES / "passing", "--out", "out")
        self.browser.get(self.page)
        self.click("main a[href*=added_failure]")
        self.assertEqual(len(self.texts("main tbody tr")), 1)
        self.assertIn("does not fail the gate", self.find("main tbody tr").text)

    def test_the_first_screen_has_verdicts_and_groups(self):
        self.open_both()
        self.assertIn("The gate fails on 1 of 2 drivers", self.find("h1").text)
        self.assertEqual([text[1:].strip() for text in self.texts("main .verdict strong")],
                         ["Incomplete", "Passed", "No verdict", "Failed"])
        self.assertIn(self.failing["device"]["driver_version"], self.find(".driver").text)
        title = self.find(".group h3")
        self.assertLess(title.location["y"], self.browser.execute_script("return innerHeight"))
        self.click(".group h3 a")
        self.assertEqual(self.listed(), [case["name"] for case in self.failures])

    def test_a_failure_shows_where_and_by_how_much(self):
        self.open_both()
        self.click(".example a")
        (case,) = [case for case in self.failures if case["name"] == self.find("h1").text]
        mismatch = case["mismatch"]
        self.assertEqual(self.find(".heading .lead").text, case["description"])
        first = mismatch["first"][0]
        self.assertEqual(self.texts(".numbers tbody tr:first-child > *")[:3],
                         [", ".join(map(str, first["at"])), str(first["lo"]), str(first["actual"])])
        hot = self.browser.execute_script("""return [...document.querySelectorAll(".map span")]
            .map((bin) => getComputedStyle(bin, "::after").opacity > 0)""")
        self.assertEqual(hot, [count > 0 for count in mismatch["map"]["counts"]])
        self.assertEqual(self.texts(".bars .amount"),
                         [f"{each['count']:,}" for each in mismatch["histogram"]])
        self.click("#on-0")
        self.assertIn("Pass", self.find(".outcome").text)

    def test_each_cell_of_a_matrix_leads_to_its_cases(self):
        self.open_both()
        self.follow("Coverage")
        self.click(".cell.bad")
        filters = dict(re.findall(r"f\.(\w+)=([\w-]+)", self.browser.current_url))
        self.assertEqual(set(filters), {"op", "kernel", "input_layout"})
        expected = [case["name"] for case in self.failures
                    if filters.items() <= case["facets"].items()]
        self.assertEqual(self.listed(), expected)
        self.browser.back()
        self.settle()
        self.assertIn(f"{len(expected)} failed", self.find(".cell.bad").get_attribute("title"))

    def test_search_and_filters_are_kept_in_the_url(self):
        self.open_both()
        self.follow("Cases")
        self.assertEqual(self.listed(), [case["name"] for case in self.failing["cases"]])
        Select(self.find("#menu-result")).select_by_visible_text("Drivers differ")
        self.settle()
        self.press("/", "CONV*relu")
        expected = [case["name"] for case in self.failures if "relu" in case["name"]]
        self.assertTrue(0 < len(expected) < len(self.failures))
        self.assertEqual(self.listed(), expected)
        self.browser.refresh()
        self.assertEqual(self.listed(), expected)
        self.click(".list a")
        self.follow("← Cases")
        self.assertEqual(self.listed(), expected)

    def test_the_keyboard_alone_reaches_a_failure(self):
        self.open(self.failing)
        for _ in range(20):
            self.press(Keys.TAB)
            if self.browser.switch_to.active_element == self.find(".example a"):
                break
        self.press(Keys.ENTER)
        self.assertIn("Fail", self.find(".outcome").text)

    def test_every_view_fits_a_phone(self):
        self.devtools("Emulation.setDeviceMetricsOverride", width=360, height=740,
                      deviceScaleFactor=1, mobile=False)
        self.open({**saved.load("bench"), "label": "timed"}, self.failing)
        for view in "Coverage", "Cases", "Speed", "Run", "Overview", self.find(".example a").text:
            self.follow(view)
            width = self.browser.execute_script("return document.documentElement.scrollWidth")
            self.assertLessEqual(width, 360, view)

    def test_the_theme_follows_the_system_and_the_button(self):
        self.devtools("Emulation.setEmulatedMedia",
                      features=[{"name": "prefers-color-scheme", "value": "dark"}])
        self.open(self.failing)
        self.assertEqual(self.find("html").value_of_css_property("color-scheme"), "dark")
        self.click("#theme")
        self.assertEqual(self.find("html").value_of_css_property("color-scheme"), "light")

    def test_it_prints_as_a_statement_of_one_page(self):
        self.open(self.failing)
        self.follow("Cases")
        document = base64.b64decode(self.browser.print_page())
        self.assertEqual(len(re.findall(rb"/Type /Page\b", document)), 1)
        self.devtools("Emulation.setEmulatedMedia", media="print")
        text = self.find("body").text
        for part in "Conformance statement", self.failing["spirv_hash"], "was planted":
            self.assertIn(part, text)
        self.assertNotIn("Search names", text)

    def test_text_stays_text(self):
        self.open(saved.awkward_run())
        for view in self.find(".example a").text, "Coverage", "Cases", "Run", "Overview":
            self.follow(view)
            self.assertIn(saved.AWKWARD, self.find("main").get_attribute("textContent"), view)
            self.assertEqual(self.texts("img"), [])

    def test_a_url_that_names_nothing_is_harmless(self):
        self.open(self.failing)
        for fragment in ("view=cases&case=none", "view=cases&group=9&page=1e9&f.no=x&device=y",
                         "view=coverage&rows=constructor&columns=%", "view=speed"):
            self.browser.get(f"{self.page}#{fragment}")
            self.settle()
            self.assertTrue(self.find("main h1").text)

    def test_speed_charts_rank_the_kernels(self):
        run = saved.load("bench")
        self.open(run)
        self.follow("Speed")
        ranked = sorted(run["cases"], key=lambda case: case["timing"]["median_seconds"])
        self.assertEqual(self.texts(".problem .bars a"),
                         [case["facets"]["kernel"] for case in ranked])
        (chosen,) = [case["chosen_kernel"] for case in ranked if "chosen_kernel" in case]
        self.assertIn(f"auto (ran {chosen})", self.find(".problem").text)

    def test_many_failures_say_what_was_left_out(self):
        names = [f"conv.n{index:05}" for index in range(20000)]
        run = copy.copy(self.failing)
        run.update(cases=[{**self.failures[0], "name": name} for name in names],
                   selection={"count": 0, "hash": ""})
        self.open(run)
        self.follow("Cases")
        self.follow("Next")
        self.assertEqual(self.find(".list .name").text, names[100])
        self.press("/", names[-1])
        self.click(".list a")
        self.assertIn("leaves out this failure's details", self.find(".result").text)

    def test_a_regression_leads_to_a_command_that_shows_it_again(self):
        name = self.failures[0]["name"]
        options = [name, "--driver", support.lavapipe(), "--seed", "5"]
        self.run_cases(*options, out="before")
        first = self.run_cases(*options, "--fault", self.failing["fault"], "--against", "before",
                               code=1)
        self.browser.get(self.page)
        self.click("a[href*='result=regression']")
        self.click(".list a")
        self.devtools("Browser.grantPermissions", permissions=["clipboardReadWrite",
                                                               "clipboardSanitizedWrite"])
        self.click(".command button")
        copied = self.browser.execute_async_script(
            "navigator.clipboard.readText().then(arguments[0])")
        self.command(*shlex.split(copied), code=1)
        self.assertEqual(self.results("qconform-rerun").cases[name]["mismatch"],
                         first.cases[name]["mismatch"])
