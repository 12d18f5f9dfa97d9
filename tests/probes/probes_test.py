"""A probe and its twin name a fault, be it real or planted."""

import re

import support

LOOPS = [f"probe.loop-{form}.n20x64k131072" for form in ("nested", "serial", "single")]
LOOP_TWIN = "probe.loop-plain.n20x64k131072"

# All that a twin may compute with: 32-bit integer operators, comparisons and selects.
PLAIN_OPERATORS = re.compile(
    r"Op(IAdd|ISub|IMul|UDiv|UMod|SNegate|Not|Bitwise\w+|Shift\w+|Logical\w+|Select|I(Not)?Equal|"
    r"[SU](Less|Greater)Than(Equal)?|Bitcast|Composite(Construct|Extract)|Load|AccessChain|Phi|"
    r"Variable|Label|Function\w*|(Spec)?Constant\w*|ExtInstImport|"
    r"Type(Void|Bool|Int 32|Vector|Pointer|Function|Struct|RuntimeArray))\b")


class Probes(support.TestCase):
    def test_long_loops_fail_on_lavapipe_22_3_and_their_twin_passes(self):
        results = self.run_cases(*LOOPS, LOOP_TWIN, "--driver", support.driver("LAVAPIPE"),
                                 code=None)
        if not results.json["device"]["driver_version"].startswith("22.3."):
            self.skipTest("this system's lavapipe is not 22.3")
        self.assertEqual(results.named("Fail"), LOOPS)
        self.assertEqual(results.named("Pass"), [LOOP_TWIN])

    def test_long_loops_pass_elsewhere(self):
        for name in ("LAVAPIPE_26", "SWIFTSHADER"):
            with self.subTest(name):
                results = self.run_cases(*LOOPS, "--driver", support.driver(name), out=name)
                self.assertEqual(results.named("Pass"), LOOPS)

    def test_a_wrong_opcode_fails_its_own_probe_and_no_other(self):
        results = self.run_cases("--suite", "smoke", "probe.dot-*-packed.*", "probe.dot-s-plain.*",
                                 "--driver", support.lavapipe(), "--fault", "sdot-unsigned", code=1)
        failed = {results.cases[name]["facets"]["kernel"] for name in results.named("Fail")}
        passed = {results.cases[name]["facets"]["kernel"] for name in results.named("Pass")}
        self.assertEqual(failed, {"dot-s-packed"})
        self.assertEqual(passed, {"dot-s-plain", "dot-u-packed", "dot-su-packed"})

    def test_twins_use_no_construct_that_a_probe_tests(self):
        self.qconform("shaders", "--out", "shaders")
        twins = sorted((self.folder / "shaders").glob("probe-*-plain.spv"))
        self.assertGreater(len(twins), 38)
        for twin in twins:
            results = re.findall(r"= (Op.*)", self.command("spirv-dis", twin).stdout)
            self.assertGreater(len(results), 50)
            self.assertEqual([text for text in results if not PLAIN_OPERATORS.match(text)], [],
                             twin.name)

    def test_a_wrong_bit_search_fails_its_probe_and_no_twin(self):
        results = self.run_cases("--suite", "smoke", "probe.bit-search-*", "probe.*float*-plain.*",
                                 "--driver", support.lavapipe(), "--fault", "highest-bit-signed",
                                 code=1)
        self.assertEqual(results.named("Fail"), ["probe.bit-search-builtin.n1000x64"])
        self.assertIn("probe.int-to-float-plain.n1000x64", results.named("Pass"))
