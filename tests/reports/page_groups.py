"""How the page shows failure groups, before `explain` and after it."""

import pages
from scripted import cases

NAMES = cases(12) + cases(12, "twin")


class GroupsTest(pages.TestCase):
    def groups(self):
        return self.results().json["groups"]

    def explain(self, script):
        """With the page's own command, and then loads the page anew."""
        self.command("bash", "-c", self.copy("Explain") + " --seconds 60", env=self.script(script))
        self.visit()

    def folder_to_explain(self, folder):
        """The last word of the command on that folder's page, as a shell reads it."""
        self.visit((self.folder / folder / "index.html").as_uri())
        words = self.command("bash", "-c", "printf '%s\\n' " + self.copy("Explain")).stdout
        return words.splitlines()[-1]

    def test_explain_turns_a_guess_into_a_checked_rule(self):
        script = "wrong:*twin*:width=104"
        self.play(script, *NAMES, code=1)
        self.visit()
        self.assertEqual(self.texts(".group .check"), ["not checked"])
        self.explain(script)
        (group,) = self.groups()
        self.assertRegex(self.text(".group h3"), "width is at least 104 and the kernel is twin$")
        self.assertEqual(self.texts(".group .chip"), ["checked by experiment"])
        self.assertEqual(self.texts(".group li"), group["evidence"])
        self.assertRegex(group["evidence"][0], r"^Checked: .*\d+ of \d+")
        self.assertEqual(self.texts(".group .example code"), [group["example"], group["smallest"]])
        self.assertEqual(self.texts(".command .verb"), ["Shrink"])
        self.assertIn(f" shrink {group['smallest']} ", self.text(".command code"))
        self.click(".group h3 a")
        self.assertEqual(self.listed(), NAMES[16:])
        self.follow(NAMES[16])
        self.assertEqual(self.terms(".result")["Group"],
                         f"{group['title']} (8 cases, checked by experiment)")

    def test_the_command_to_explain_names_the_folder_of_this_page(self):
        self.play(f"wrong:{NAMES[0]}", *NAMES, code=1)
        self.qconform("report", "out", "--out", "it's new", code=1)
        self.assertEqual(self.folder_to_explain("it's new"), "it's new")
        moved = (self.folder / "out").rename(self.folder / "a+b & $(c) 100% \u00e9")
        self.assertEqual(self.folder_to_explain(moved.name), str(moved))

    def test_each_kind_of_crash_has_its_message_on_screen_and_in_print(self):
        self.play(f"crash:{NAMES[1]} crash:{NAMES[2]} signal=11:{NAMES[20]}", *NAMES, code=1)
        self.visit()
        messages = self.texts(".group pre")
        self.assertEqual(messages, [f"Message: {group['message']}" for group in self.groups()])
        self.assertRegex(" | ".join(messages), r"^[^|]*last words \| [^|]*Segmentation fault")
        self.show_as_printed()
        printed = self.terms("#statement")["Failures"]
        for message in messages:
            self.assertIn(f"cause not checked). {message}", printed)

    def test_a_crash_on_every_ninth_case_blames_nothing_and_is_shown_again(self):
        script = "crash:repack.*:every=9"
        self.play(script, *NAMES, code=1)
        self.visit()
        for check in "not checked", "checked by experiment":
            if check != "not checked":
                self.explain(script)
            self.assertEqual(self.texts(".group h3"), ["Crashes, not every time"])
            self.assertEqual(self.texts(".group .check, .group .chip"), [check])
            command = self.copy("Rerun")
            again = self.command("bash", "-c", command, env=self.script(script), code=1)
            self.assertIn("last words", again.stdout)
        self.click(".group h3 a")
        self.follow(next(name for name in self.listed() if name not in command))
        self.assertEqual(self.texts(".command .verb"), ["Rerun", "Group"])
        self.assertEqual(self.copy("Group"), command)
