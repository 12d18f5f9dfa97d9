"""The slower checks of what was released."""

import pins
import released_interface_test
import released_suites_test


class ReleasedListsTest(released_suites_test.PinnedLists):
    def test_the_other_lists_are_as_they_were_released(self):
        self.assert_pinned(quick=False)

    def test_a_plugins_cases_keep_their_data(self):
        lines = pins.lines("dumps")
        self.assertGreater(len(lines), 30)
        self.assertEqual([pins.dump_line(self, *line.split()[:2]) for line in lines], lines)


class ReleasedInterfaceTest(released_interface_test.PinnedFacts):
    def test_files_of_compile_explain_and_fuzz(self):
        self.observe_searches()
        self.assert_kept("searches")

    def test_data_programs_and_python(self):
        self.observe_sources()
        self.assert_kept("sources")
