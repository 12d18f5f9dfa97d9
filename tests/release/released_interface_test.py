"""All that a release gave scripts to rely on is still there. Additions pass; removals fail."""

import observations
import pins


def released(part):
    """The part's facts, from every release's file."""
    facts, section = set(), None
    for line in pins.lines("interface"):
        if line.startswith("["):
            section = line
        elif section == f"[{part}]":
            facts.add(line)
    return facts


class PinnedFacts(observations.Observer):
    def assert_kept(self, part):
        wanted = released(part)
        self.assertGreater(len(wanted), 100)
        self.assertEqual(sorted(wanted - self.facts), [], "these were released, and are gone")


class ReleasedInterfaceTest(PinnedFacts):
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
