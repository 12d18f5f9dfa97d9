"""Options, help, and their agreement with the manual."""

import json
import os
import pty
import re
import subprocess

import scripted
import support


class CommandLine(scripted.TestCase):
    def test_bad_words_name_their_cause(self):
        for words, cause in [
            ([], "Usage"), (["walk"], '"walk"'), (["run", "--fast"], "--fast"),
            (["run", "-x"], "-x"), (["list", "--jobs", 1], "--jobs"),
            (["run", "--out"], "needs a value"), (["run", "--out", ""], "needs a value"),
            (["run", "--out", "--resume"], "needs a value"), (["run", "--resume=1"], "no value"),
            (["run", "--jobs", 0], "from 1 to 256"), (["run", "--seed", -1], '"-1"'),
            (["run", "--seed", 2**64], str(2**64)), (["run", "--repeat", "2x"], '"2x"'),
            (["run", "--timeout", "nan"], '"nan"'), (["run", "--seed", 1, "--seed", 2], "twice"),
            (["list", "--shard", "0/2"], "0/2"), (["list", "--shard", "3/2"], "3/2"),
            (["list", "--shard", "1"], "I/N"), (["run", "--backend-option", "x"], "KEY=VALUE"),
            (["run", "--backend-option", "fault=x"], "--fault"),
            (["run", "--backend-option", "a=1", "--backend-option", "a=2"], "twice"),
            (["dump"], "missing"), (["diff", "a", "b", "c"], '"c"'), (["worker", 1], "only"),
            (["run", *scripted.BACKEND, "--out", self.write("file", "")], "Not a directory"),
        ]:
            with self.subTest(words):
                self.assert_refused(words, cause)

    def test_version(self):
        self.assertRegex(self.qconform("--version").stdout,
                         r"^qconform \d+\.\d+\.\d+ .*standard@\d")

    def test_help_and_manual_have_every_option(self):
        manual = (support.SOURCE / "docs" / "commands.md").read_text()
        overview = self.qconform("--help").stdout
        known = {"--version"}
        for command in json.loads(self.qconform("help", "--json").stdout):
            self.assertIn(command["summary"], overview)
            self.assertIn(f"`{command['name']}", manual)
            text = self.qconform(command["name"], "--help").stdout
            self.assertLessEqual(max(map(len, text.splitlines())), 100)
            for option in command["options"]:
                self.assertIn(f"  --{option['name']} ", text)
                known.add("--" + option["name"])
        benchdnn = {"--batch", "--conv", "--deconv", "--dt", "--ip", "--matmul"}
        self.assertEqual(set(re.findall(r"--[a-z][a-z-]+", manual)) - benchdnn, known)

    def test_output_that_cannot_be_written_is_an_error(self):
        self.command("sh", "-c", '"$0" --version >/dev/full', support.QCONFORM, code=2)

    def test_progress_shows_only_on_a_terminal(self):
        words = ["run", *scripted.BACKEND, *scripted.cases(3)]
        self.assertEqual(self.qconform(*words).stderr, "")
        screen, terminal = pty.openpty()
        subprocess.run([support.QCONFORM, *words], cwd=self.folder, check=True, stderr=terminal,
                       stdout=subprocess.DEVNULL)
        self.assertIn(b"\rscripted: 0/3 cases, 0 unexpected", os.read(screen, 4096))
        os.close(screen)
        os.close(terminal)
