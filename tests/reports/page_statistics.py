"""The view of a compile-only run's statistics."""

import compiling
import pages


class StatisticsTest(pages.TestCase, compiling.TestCase):
    def test_it_leads_from_a_product_and_a_sum_to_the_pipelines(self):
        self.compile(compiling.BEFORE, "old")
        self.compile({**compiling.AFTER, 5: "1 0 1 <script>idp4"}, "out", "--against", "old")
        self.visit()
        self.assertIn("nothing was executed", self.text("main h1"))
        self.follow("Statistics")
        product, instructions, *_ = self.texts("main tbody tr")
        self.assertRegex(product, "^Signed dot, packed accelerated .*not always .* in 2 of 4")
        self.assertRegex(instructions, r"^Instructions 350 304 .*-13\.1% 1 1$")
        self.follow("Instructions")
        pipelines = self.texts("main tbody tr")
        self.assertEqual([row.split()[0] for row in pipelines], ["w1", "w2", "w3", "w4", "w5"])
        self.assertRegex(pipelines[0], r"none .* 104 .*\+4%")
        self.follow("w1")
        self.assertIn(compiling.case(1), self.browser.title)
        (command,) = self.texts(".command code")
        self.assertIn(f" compile {compiling.case(1)} ", command)
