"""Finding one's way in the page: search, the keyboard, Back, a phone and the theme."""

import fnmatch

from selenium.webdriver import Keys

import page_runs
import pages
import saved

NAMES = sorted(page_runs.NAMES)

FOCUS_IS_IN_VIEW = """const focused = document.activeElement;
    const box = focused.getClientRects()[0];
    return focused.contains(
        document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))"""

# Whatever is cut off at the right edge, outside a part that says that it scrolls.
CUT_OFF = """return [...document.querySelectorAll("main *")]
    .filter((each) => each.getBoundingClientRect().right > document.documentElement.clientWidth
                      && !each.closest(".overflows .matrix"))
    .map((each) => each.outerHTML.slice(0, 200))"""


class UseTest(pages.TestCase):
    def setUp(self):
        super().setUp()
        self.made = page_runs.mixed()

    def focused(self):
        return self.browser.switch_to.active_element

    def search(self, text):
        self.click("#search")
        self.press_with_control("a")
        self.press(text)

    def test_a_search_takes_what_the_command_line_takes(self):
        self.visit(self.made.page, "view=cases")
        for globs in (["conv.im*.n?wc-*.g[24]*"], ["*.relu", "add.*"], ["*[!1-5u]"],
                      ["add*", NAMES[-1]]):
            expected = [name for name in NAMES
                        if any(fnmatch.fnmatchcase(name, glob) for glob in globs)]
            self.assertTrue(0 < len(expected) <= 100)
            self.search(" ".join(f"'{glob}'" for glob in globs))
            self.assertEqual(self.listed(), expected)
        self.search("RELU im2col")
        self.assertEqual(self.listed(), fnmatch.filter(NAMES, "*im2col*relu"))

    def test_a_search_takes_lines_of_failures_csv(self):
        self.visit(self.made.page, "view=cases")
        gamma = self.made.devices["gamma"]
        self.js("document.body.append(document.createElement('textarea'))")
        self.find("textarea").send_keys((gamma.folder / "failures.csv").read_text(),
                                        "conv.gone,UnexpectedImprovement(Pass)")
        for key in "ac":
            self.press_with_control(key)
        self.click("#search")
        self.press_with_control("v")
        self.assertEqual(self.listed(), gamma.named("Fail"))

    def test_a_search_with_no_result_says_why(self):
        self.visit(self.made.page, "view=cases")
        self.search("im2col*relu")
        self.assertIn("has to match the whole name", self.text(".empty"))
        self.click(".empty a")
        self.assertEqual(self.listed(), fnmatch.filter(NAMES, "*im2col*relu"))
        self.find("[id='menu-f.op']").send_keys("add")
        self.assertIn("The filters hide", self.text(".empty"))
        self.search("[9-0]*(")
        self.assertIn("lines of failures.csv", self.text(".empty"))

    def test_speed_finds_a_layer(self):
        self.visit(page_runs.timed().page, "view=speed")
        self.press("/", "net:conv1")
        self.assertEqual(self.texts(".layer"), ["net:conv1", "net:conv10"])

    def test_a_menu_takes_typing_and_the_url_keeps_it(self):
        self.visit(self.made.page, "view=cases")
        self.press("/", "conv", *[Keys.TAB] * 4)
        self.assertEqual(self.focused().get_attribute("id"), "menu-f.kernel")
        self.press("implicit")
        expected = fnmatch.filter(NAMES, "conv.implicit.*")
        self.assertEqual(self.listed(), expected)
        self.browser.refresh()
        self.assertEqual(self.listed(), expected)
        self.travel(-1)
        self.assertEqual(self.text("#found"), f"{len(fnmatch.filter(NAMES, 'conv*'))} of 128 cases")

    def test_the_keyboard_reaches_a_cell_in_a_few_steps(self):
        self.visit(self.made.page)
        self.follow("Coverage")
        self.press(*[Keys.TAB] * 7)
        self.assertEqual(self.focused().get_attribute("title"),
                         "add, direct, nchw on Alpha: 4 passed")
        self.press(Keys.DOWN, Keys.RIGHT)
        self.assertEqual(self.focused().get_attribute("title"),
                         "conv, direct, nchw on Beta: 3 failed")
        self.press(Keys.ENTER)
        self.assertEqual(self.listed(), fnmatch.filter(NAMES, "conv.direct.nchw-nchw.g*"))
        self.travel(-1)
        self.press(Keys.TAB)
        self.assertEqual(self.focused(), self.find(".skips a"))

    def test_the_focus_stays_in_view(self):
        self.visit(self.made.page, "view=cases")
        self.find("main > .pager a").send_keys(Keys.ENTER)
        self.assertEqual(self.listed(), NAMES[100:])
        self.assertTrue(self.js(FOCUS_IS_IN_VIEW))
        self.follow(NAMES[-3])
        self.find("#case-next").send_keys(Keys.ENTER)
        self.assertEqual(self.focused(), self.find("#case-next"))
        self.follow("← Cases")
        self.assertEqual(self.focused().text, NAMES[-2])
        self.assertTrue(self.js(FOCUS_IS_IN_VIEW))

        self.visit_on_phone(f"{self.made.page}#view=coverage")
        self.find(".cell").send_keys(Keys.END)
        for key in [Keys.DOWN] * 5 + [Keys.LEFT] * 8:
            self.assertTrue(self.js(FOCUS_IS_IN_VIEW))
            self.press(key)

    def test_back_and_forward_keep_the_place(self):
        for fragment, selector in ("", ".cell"), ("view=coverage", ".cell"), ("view=cases", "th a"):
            self.visit(self.made.page, fragment)
            for link in -1, -9, -25:
                target = self.browser.find_elements("css selector", selector)[link]
                # To a whole pixel, since Firefox rounds half of one only later.
                self.js("scrollBy(0, Math.round(arguments[0].getBoundingClientRect().y) - 400)",
                        target)
                place = self.js("return [scrollY, arguments[0].href]", target)
                self.assertGreater(place[0], 0)
                target.click()
                self.assertEqual(self.js("return scrollY"), 0)
                for steps in -1, 1, -1:
                    self.travel(steps)
                self.assertEqual(self.js("return [scrollY, document.activeElement.href]"), place)

    def test_next_stays_in_the_group(self):
        self.visit(self.made.page)
        self.click(".group h3 a")
        members = self.listed()
        self.travel(-1)
        self.click(".example a")
        while self.texts("a#case-previous"):
            self.follow("Previous")
        seen = [self.text("main h1")]
        while self.texts("a#case-next"):
            self.follow("Next")
            self.assertIn("Fail", self.text("main .outcome"))
            seen.append(self.text("main h1"))
        self.assertEqual(seen, members)

    def test_a_phone_shows_drivers_statuses_and_reasons(self):
        self.visit_on_phone(self.made.page)
        self.assertEqual(self.texts(".matrix.even thead th"), ["Op", "A", "B", "C"])
        self.assertEqual(self.texts(".on-phone"), ["A Alpha B Beta C Gamma"])
        for view in self.text(".example a"), "Overview", "Run", "Coverage":
            self.follow(view)
            self.assertEqual(self.js(CUT_OFF), [], view)
        self.assertEqual(self.texts(".legend")[0], "A Alpha B Beta C Gamma")
        self.assertIn("Scroll sideways", self.text(".overflows .hint"))
        self.follow("Cases")
        self.assertEqual(self.js(CUT_OFF), [])
        self.assertEqual(self.js("""return [...document.querySelectorAll(".list td")].slice(0, 3)
            .map((cell) => cell.dataset.label + getComputedStyle(cell, "::before").fontSize)"""),
                         ["Alpha12px", "Beta12px", "Gamma12px"])
        self.browser.switch_to.default_content()
        self.visit_on_phone(f"{page_runs.timed().page}#view=speed")
        self.assertEqual(self.js(CUT_OFF), [])

    def test_long_labels_and_statuses_fit(self):
        statuses = ["Missing", "ExpectedFail", "KnownFlake", "UnexpectedImprovement(Pass)"]
        run = saved.with_statuses(saved.load("passing"), *statuses)
        self.open(*({**run, "label": f"{index}-" + "a-long-branch_name" * 6} for index in range(3)))
        for narrow in False, True:
            if narrow:
                self.visit_on_phone(self.page)
            for view in "Overview", "Coverage", "Run", "Cases", run["cases"][3]["name"]:
                self.follow(view)
                self.assertEqual(self.js(CUT_OFF), [], view)
                self.assertTrue(narrow or not self.texts(".hint"), view)
        self.follow("Cases")
        badges = self.browser.find_elements("css selector", ".list td:nth-child(2) .badge")[:4]
        self.assertEqual([badge.text[1:] for badge in badges], statuses)
        self.assertEqual({badge.value_of_css_property("font-size") for badge in badges}, {"12px"})

    def test_the_theme_follows_the_system_until_the_reader_chooses(self):
        self.visit(self.made.page)
        for before, after in ("dark", "light"), ("light", "dark"):
            self.assertEqual(self.find("html").value_of_css_property("color-scheme"), before)
            self.click("#theme")
            self.browser.refresh()
            self.assertEqual(self.find("html").value_of_css_property("color-scheme"), after)

    def test_a_url_that_names_nothing_is_harmless(self):
        for fragment in ("view=cases&case=none", "view=cases&group=9&page=1e9&f.no=x&device=y",
                         "view=coverage&rows=constructor&columns=%", "view=speed"):
            self.visit(self.made.page, fragment)
            self.assertTrue(self.text("main h1"))
