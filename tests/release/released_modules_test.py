"""A module that was written for a release's --shader-dir still gets what it expects."""

import modules
import pins
import support


class ReleasedModulesTest(support.TestCase):
    def test_bindings_and_constants_are_where_they_were(self):
        self.qconform("shaders", "--out", "shaders")
        present = modules.facts_in(self.folder / "shaders")
        # A build with an older glslang has rows without code.
        table = (support.BUILD / "shaders/qc_modules.c").read_text()
        wanted = {(fact, module) for fact, module in modules.from_lines(pins.lines("modules"))
                  if f'{{"{module}", 0,' not in table}
        self.assertGreater(len(wanted), 2000)
        self.assertEqual(modules.to_lines(wanted - present), [],
                         "these were released, and are gone")
