"""Bash completion offers what the program takes."""

import json

import support

DRIVE = '''source "$1"; shift
COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
_qconform "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
printf '%s\\n' "${COMPREPLY[@]}"'''


class CompletionTest(support.TestCase):
    def offered(self, *words):
        done = self.command("bash", "-c", DRIVE, "bash", support.SOURCE / "packaging/qconform.bash",
                            support.QCONFORM, *words)
        self.assertEqual(done.stderr, "")
        return set(done.stdout.splitlines()) - {""}

    def test_every_command_and_its_options(self):
        commands = json.loads(self.qconform("help", "--json").stdout)
        self.assertEqual(self.offered(""),
                         {command["name"] for command in commands} | {"--help", "--version"})
        for command in commands:
            self.assertEqual(self.offered(command["name"], "-"),
                             {"--" + option["name"] for option in command["options"]})

    def test_values(self):
        self.write("old run/known.csv", "")
        self.write("other.json", "")
        self.assertEqual(self.offered("run", "--suite", "s"), {"smoke", "standard"})
        self.assertEqual(self.offered("run", "--suite", "=", "f"), {"full"})
        self.assertEqual(self.offered("run", "--driver", "o"), {"old run", "other.json"})
        self.assertEqual(self.offered("run", "--out", "o"), {"old run"})
        self.assertEqual(self.offered("diff", "o"), {"old run"})
        self.assertEqual(self.offered("explain", "o"), {"old run"})
        self.assertEqual(self.offered("import", "o"), {"old run", "other.json"})
        self.assertEqual(self.offered("fuzz", "--known", "o"), {"old run", "other.json"})
        self.assertEqual(self.offered("list", "--shapes-as", "d"), {"deconv"})
        self.assertEqual(self.offered("diff", "--max-growth", ""), set())
        self.assertEqual(self.offered("run", "--jobs", ""), set())
        self.assertEqual(self.offered("run", "--resume", "--su"), {"--suite"})
        self.assertEqual(self.offered("nonsense", "-"), set())

    def test_faults(self):
        listed = self.qconform("selftest", "--list").stdout.splitlines()
        self.assertEqual(self.offered("run", "--fault", ""), {line.split()[0] for line in listed})
        self.assertEqual(self.offered("selftest", "sdot-uns"), {"sdot-unsigned"})
