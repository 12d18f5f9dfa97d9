"""`cmake --install`, as users of an installation that has since been moved see it."""

import json
import os
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile

import support

CMAKE = os.environ["CMAKE"]


class InstallTest(support.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="qconform-prefix-")
        cls.addClassCleanup(scratch.cleanup)
        first = pathlib.Path(scratch.name) / "first"
        subprocess.run([CMAKE, "--install", support.BUILD, "--prefix", first], check=True,
                       stdout=subprocess.DEVNULL)
        cls.prefix = first.rename(first.with_name("moved here"))
        cls.program = cls.prefix / "bin/qconform"

    def test_pkg_config_leads_to_the_header_and_the_baselines(self):
        env = {"PKG_CONFIG_PATH": self.prefix / "share/pkgconfig"}
        self.write("user.c", "#include <qconform/backend.h>\n")
        used = self.command("sh", "-c", 'eval cc -MM user.c "$(pkg-config --cflags qconform)"',
                            env=env).stdout
        self.assertIn(r"moved\ here", used)
        version = self.command("pkg-config", "--modversion", "qconform", env=env).stdout.strip()
        self.assertIn(f"qconform {version} ", self.command(self.program, "--version").stdout)
        folder = self.command("pkg-config", "--variable=baselinedir", "qconform", env=env).stdout
        self.assertEqual(sorted(os.listdir(folder.strip().replace("\\ ", " "))),
                         sorted(os.listdir(support.SOURCE / "cases/baselines")))

    def test_the_man_page_has_each_option_under_its_command(self):
        page = self.prefix / "share/man/man1/qconform.1"
        if not shutil.which("mandoc"):
            self.skipTest("mandoc is not installed")
        self.command("mandoc", "-Tlint", "-Werror", page)
        text = re.sub(".\b", "", self.command("mandoc", "-Tascii", "-Owidth=999", page).stdout)
        parts = re.split(r"^   (\w+)$", text.split("\nEXIT STATUS")[0], flags=re.MULTILINE)
        sections = {name: " ".join(body.split()) for name, body in zip(parts[1::2], parts[2::2])}
        for command in json.loads(self.qconform("help", "--json").stdout):
            for option in command["options"]:
                words = (f"--{option['name']}", option["value"], option["help"].replace("`", ""))
                if option["name"] != "help":
                    self.assertIn(" ".join(filter(None, words)), sections[command["name"]])

    def test_the_installed_manual_has_no_dead_link(self):
        pages = list((self.prefix / "share/doc/qconform").rglob("*.md"))
        self.assertGreater(len(pages), 2)
        for page in pages:
            for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name} links to {target}")

    def test_the_newer_commands_need_nothing_from_the_checkout(self):
        doc = self.prefix / "share/doc/qconform"
        version = self.command(self.program, "--version").stdout.split()[1]
        self.assertIn(f"\n## {version}\n", (doc / "CHANGELOG.md").read_text())
        known = self.command(self.program, "list", "program.known.*").stdout.split()
        self.assertEqual(sorted(known), sorted(f"program.known.{path.stem}"
                                               for path in doc.glob("cases/programs/known/*.txt")))
        python = {"QCONFORM_PYTHON": sys.executable, "PYTHONPATH": None}
        backend = re.search(r"```python\n(.*?)```", (doc / "docs/python.md").read_text(), re.DOTALL)
        self.write("mine.py", backend[1].replace("numpy.rint", "numpy.trunc"))
        self.command(self.program, "run", "--backend", "mine.py", "quantize.plain.nchw-nchw.99",
                     code=1, env=python)
        self.assertEqual(len(self.results("qconform-out").named("Fail")), 1)
        self.command(self.program, "import", support.SOURCE / "tests/release/stored/model.onnx",
                     env=python)

    def test_a_planted_bug_turns_the_vulkan_examples_gate_red(self):
        shutil.copytree(self.prefix / "share/qconform/examples/vulkan", self.folder / "mine")
        self.command(CMAKE, "-S", "mine", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        gate = (self.program, "run", "--backend", "build/libvulkan_backend.so", "--suite", "smoke",
                "--driver", support.lavapipe(), "--out", "out")
        self.command(CMAKE, "--build", "build")
        self.command(*gate)

        shader = self.folder / "mine/conv.comp"
        shader.write_text(shader.read_text().replace("roundEven(", "floor(0.5 + "))
        self.command(CMAKE, "--build", "build")
        self.command(*gate, code=1)
        results = self.results()
        self.assertEqual({results.cases[name]["mismatch"]["patterns"][0]["id"]
                          for name in results.named("Fail")}, {"ties"})
