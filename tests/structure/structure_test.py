"""The check of cmake/structure.txt, on small trees that break one rule each."""

import os

import support


class Structure(support.TestCase):
    def check(self, files, code):
        for name, text in files.items():
            self.write(name, text + "\n")
        done = self.command(os.environ["CMAKE"], f"-DROOT={self.folder}",
                            f"-DSTAMP={self.folder}/stamp",
                            "-P", support.SOURCE / "cmake" / "CheckStructure.cmake", code=code)
        self.assertEqual((self.folder / "stamp").exists(), code == 0)
        return " ".join(done.stderr.split())

    def assert_violation(self, files, text):
        self.assertIn(text, self.check(files, 1))

    def test_what_keeps_the_rules_passes(self):
        self.check({"util/json.c": "#include <jansson.h>\njson_t *value;",
                    "ref/a.c": '#include "ref/a.h"\n#include "util/b.h"\n/* json_t, "/proc/" */',
                    "ref/a.h": "typedef struct a a;\nstruct a {\n    int b;\n};",
                    "harness/os/c.c": '#include <sys/prctl.h>\nchar *path = "/proc/self";'}, 0)
        self.assertIn(str(self.folder / "ref" / "a.h"), (self.folder / "stamp.d").read_text())

    def test_forbidden_edges(self):
        edges = {"util/a.c": "reports/results/record.h", "ref/a.c": "gpu/job/job.h",
                 "ref/probes/a.c": "shaders/modules.h", "gpu/kernels/a.c": "ref/layout.h",
                 "gpu/programs/a.c": "ref/programs/b.h", "programs/a.c": "ref/layout.h",
                 "gpu/vulkan/a.c": "gpu/kernels/rows.h", "reports/render/a.c": "cases/case.h"}
        said = self.check({name: f'#include "{header}"' for name, header in edges.items()}, 1)
        for name, header in edges.items():
            self.assertIn(f"{name}: {os.path.dirname(name)}/ may not include {header}", said)

    def test_a_relative_path_is_no_way_round(self):
        self.assert_violation({"ref/a.c": '#include "ref/../gpu/job/job.h"'}, "from the top folder")

    def test_a_folder_needs_a_row(self):
        self.assert_violation({"gpu/new/a.c": ""}, "gpu/new/ has no row")

    def test_a_circle_through_a_source_file(self):
        self.assert_violation({"util/a.c": '#include "util/b.h"', "util/b.h": "",
                               "util/b.c": '#include "util/a.h"'}, "util/a -> util/b -> util/a")

    def test_a_type_name_twice(self):
        said = self.check({
            "util/a.h": "typedef struct one {\n} one;\ntypedef int *two;\nenum three {\n};",
            "gpu/job/b.c": "typedef enum {\n} one;\ntypedef bool two(void);\nunion three {\n};"}, 1)
        for name in ("one", "two", "three"):
            self.assertIn(f"the type {name} is also defined in", said)

    def test_json_outside_its_files(self):
        self.assert_violation({"gpu/job/a.c": "json_t *value;"}, "gpu/job/a.c: it uses Jansson")

    def test_one_systems_parts_outside_its_folder(self):
        said = self.check({"util/a.c": "#include <malloc.h>", "gpu/job/b.c": "#include <volk.h>",
                           "util/c.c": 'char *path = "/proc/meminfo";'}, 1)
        self.assertIn("util/a.c: <malloc.h> belongs in harness/os/", said)
        self.assertIn("gpu/job/b.c: may not include <volk.h>", said)
        self.assertIn("util/c.c: /proc and /sys belong in harness/os/", said)
