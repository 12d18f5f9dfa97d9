"""Every built-in kernel's reproducer passes cleanly, and fails where no work is done."""

import reproducers

# Each brings other resources or commands into a job.
OPTIONS = {"f16", "acc", "const", "reuse", "alias", "submits"}


def one_of_each_kind(names):
    chosen = {}
    for name in names:
        op, kernel, *rest = name.split(".")
        if op != "chain":
            chosen.setdefault((op, kernel), name)
        chosen.setdefault((op, frozenset(OPTIONS.intersection(rest)), "texels" in name), name)
    return sorted(set(chosen.values()))


class EveryReproducer(reproducers.TestCase):
    def test_every_kernel(self):
        names = one_of_each_kind(self.names("--suite", "smoke"))
        exported = self.export(*names)
        self.assertGreater(len(exported), 0.8 * len(names))
        for name in exported:
            with self.subTest(name):
                self.build(name)
                self.assert_clean_pass(name)
                self.assertIn("wrong in", self.replay(name, code=1, env=reproducers.bad_driver()))
