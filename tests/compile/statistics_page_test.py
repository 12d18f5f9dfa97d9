"""The report's view of statistics, in a browser."""

import browser
import compiling


class StatisticsPage(compiling.TestCase):
    def rows(self, page):
        page.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")
        return [" ".join(row.text.split())
                for row in page.find_elements("css selector", "main tbody tr")]

    def test_it_leads_from_a_product_and_a_sum_to_the_pipelines(self):
        self.compile(compiling.BEFORE, "old")
        self.compile({**compiling.AFTER, 5: "1 0 1 <script>idp4"}, "out", "--against", "old")
        page = browser.start()
        self.addCleanup(page.quit)
        page.get((self.folder / "out/index.html").as_uri())
        page.find_element("link text", "Statistics").click()
        product, instructions, *_ = self.rows(page)
        self.assertRegex(product, "^Signed dot, packed accelerated .*not always .* in 2 of 4")
        self.assertRegex(instructions, r"^Instructions 350 304 .*-13\.1% 1 1$")
        page.find_element("link text", "Instructions").click()
        pipelines = self.rows(page)
        self.assertEqual([row.split()[0] for row in pipelines], ["w1", "w2", "w3", "w4", "w5"])
        self.assertRegex(pipelines[0], r"none .* 104 .*\+4%")
        page.find_element("link text", "w1").click()
        self.rows(page)
        self.assertIn(compiling.case(1), page.title)
        self.assertEqual(page.get_log("browser"), [])
