"""The page of driver faults, the known programs and the baselines agree."""

import re

import support

PAGE = (support.SOURCE / "docs/driver-faults.md").read_text()
PROGRAMS = {path.stem for path in support.SOURCE.glob("cases/programs/known/*.txt")}


class DriverFaults(support.TestCase):
    def test_each_program_shows_a_listed_fault_and_stands_in_a_baseline(self):
        listed = set(re.findall(r"^\| \[`([\w-]+)`\]", PAGE, flags=re.MULTILINE))
        self.assertEqual({name.split("_")[0] for name in PROGRAMS}, listed)
        baselines = "".join(path.read_text() for path in support.SOURCE.glob("cases/baselines/*"))
        self.assertEqual(set(re.findall(r"^program\.known\.(.*),", baselines, flags=re.MULTILINE)),
                         PROGRAMS)

    def test_the_count_is_that_of_the_tables_and_the_long_loops(self):
        count = len(re.findall(r"^\| \[`", PAGE, flags=re.MULTILINE)) + 1
        self.assertIn(f"has found {count} faults", PAGE)
        self.assertIn(f"[{count} faults]", (support.SOURCE / "README.md").read_text())

    def test_the_verdict_counts_the_forms_of_one_fault_once(self):
        done = self.qconform("run", "program.known.fold-sign", "program.known.fold-sign_convert",
                             "--driver", support.driver("SWIFTSHADER"), code=1)
        self.assertIn("has 1 confirmed compiler fault: fold-sign.", done.stdout)
