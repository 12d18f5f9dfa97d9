"""The commands of docs/tutorial.md print what the page shows."""

import os
import re

import support

PAGE = support.SOURCE / "docs/tutorial.md"
END_OF_STEP = "-- end of step --"
# What differs between two machines that have lavapipe.
VARYING = re.compile(r"llvmpipe \(.*?\)(, llvmpipe [\d.]+)?|(?<= in )\d+\.\d s\b")
# The test chooses its driver by a variable, so the commands that qconform prints name it.
DRIVER_OPTION = re.compile(r" --driver \S+(?= --fault)")


def steps(page):
    """Each command of the console blocks, with the lines that are shown below it."""
    blocks = re.findall(r"^```console\n(.*?)^```", page, flags=re.MULTILINE | re.DOTALL)
    parts = re.split(r"^\$ ", "".join(blocks), flags=re.MULTILINE)[1:]
    return [tuple(part.split("\n", 1)) for part in parts]


def shows(shown, printed):
    """A line of three dots stands for one or more lines; all else must be the same."""
    pattern = "".join(r"(.*\n)+" if line == "..." else re.escape(line) + "\n"
                      for line in VARYING.sub("*", shown).splitlines())
    return re.fullmatch(pattern, VARYING.sub("*", DRIVER_OPTION.sub("", printed))) is not None


class TutorialTest(support.TestCase):
    def test_each_command_prints_what_is_shown(self):
        tutorial = steps(PAGE.read_text())
        self.assertEqual({command.split()[1] for command, _ in tutorial
                          if command.startswith("qconform ")}, {"devices", "list", "run", "shrink"})
        # One shell, as the reader has, in which $? survives the mark between two commands.
        script = f'mark() {{ echo "{END_OF_STEP}"; return "$1"; }}\n' + "".join(
            f"{command}\nmark $?\n" for command, _ in tutorial)
        done = self.command("bash", "-c", script, code=None, env={
            "PATH": f"{support.QCONFORM.parent}:{os.environ['PATH']}",
            "VK_DRIVER_FILES": support.lavapipe()})
        outputs = done.stdout.split(END_OF_STEP + "\n")[:-1]
        self.assertEqual(len(outputs), len(tutorial), done.stderr)
        for (command, shown), printed in zip(tutorial, outputs):
            with self.subTest(command):
                self.assertTrue(shows(shown, printed),
                                f"\nshown:\n{shown}\nprinted:\n{printed}\n{done.stderr}")

    def test_only_times_and_the_driver_may_differ(self):
        shown = "llvmpipe (A), llvmpipe 1.2\n2 cases in 0.9 s: 2 Pass\n...\nend\n"
        printed = "llvmpipe (B), llvmpipe 3.4\n2 cases in 11.0 s: 2 Pass\nmore\nend\n"
        self.assertTrue(shows(shown, printed))
        self.assertFalse(shows(shown, printed.replace("2 Pass", "2 Skip")))
        self.assertFalse(shows(shown, printed.replace("more\n", "")))
        self.assertFalse(shows(shown, printed + "extra\n"))
