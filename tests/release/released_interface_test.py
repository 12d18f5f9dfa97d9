"""All that a release gave scripts to rely on is still there. Additions pass; removals fail."""

import pathlib

import observations


def released(part):
    """The part's facts, from every release's file."""
    facts = set()
    for path in (pathlib.Path(__file__).parent / "interface").glob("*.txt"):
        section = path.read_text().split(f"[{part}]\n")[1].split("\n[")[0]
        facts.update(section.splitlines())
    return facts


class ReleasedInterfaceTest(observations.Observer):
    def assert_kept(self, part):
        wanted = released(part)
        self.assertGreater(len(wanted), 100)
        self.assertEqual(sorted(wanted - self.facts), [], "these were released, and are gone")

    def test_commands_and_options(self):
        self.observe_command_line()
        self.assert_kept("command_line")

    def test_files_of_run_and_report(self):
        self.observe_records()
        self.assert_kept("records")

    def test_files_of_dump_shrink_and_bench(self):
        self.observe_tools()
        self.assert_kept("tools")

    def test_what_only_a_vulkan_driver_shows(self):
        self.observe_vulkan()
        self.assert_kept("vulkan")
