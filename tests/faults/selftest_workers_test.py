"""The selftest keeps its workers from one fault to the next, and finds what new ones would."""

import support

# Neighbours share their catching case, in a buffer or in an image.
FAULTS = ("sdot-unsigned", "sdot-drops-lane", "lost-image-copy", "constant-ignored",
          "byte-update-lost", "write-before", "write-nothing")
LAYER = {"VK_LAYER_PATH": support.BUILD / "tests/harness/layers",
         "VK_INSTANCE_LAYERS": "VK_LAYER_QCONFORM_faults",
         "FAULT_DEVICE_LOG": "devices", "FAULT_LOG": "pipelines"}


class SelftestWorkersTest(support.TestCase):
    def selftest(self, *words, jobs=1, **env):
        """Its line for each fault, and its notes."""
        for log in "devices", "pipelines":
            self.write(log, "")
        done = self.qconform("selftest", *words, "--jobs", jobs, "--driver", support.lavapipe(),
                             env={**LAYER, **env})
        return done.stdout.splitlines()[1:-1], done.stderr

    def made(self, log):
        return len((self.folder / log).read_text().splitlines())

    def test_one_device_serves_all_faults_and_no_finding_changes(self):
        alone = [self.selftest(fault, jobs=2)[0][0] for fault in FAULTS]
        self.assertEqual(self.selftest(*FAULTS), (alone, ""))
        self.assertEqual(self.made("devices"), 1)
        self.assertEqual(self.selftest(*FAULTS, jobs=3), (alone, ""))
        self.assertLessEqual(self.made("devices"), 3)

    def test_the_unaltered_pipeline_is_built_once(self):
        self.selftest(*FAULTS[:2])
        self.assertEqual(self.made("pipelines"), 3)

    def test_a_crash_or_a_lost_device_gets_a_new_worker(self):
        for action in "crash", "error":
            with self.subTest(action):
                rows, _ = self.selftest(*FAULTS[:2], FAULT_CALL="vkWaitForFences",
                                        FAULT_ACTION=action, FAULT_ONCE=action)
                self.assertEqual([(row.split()[0], row.split()[2]) for row in rows],
                                 [("caught", "2"), ("caught", "1")])
                self.assertEqual(self.made("devices"), 2)

    def test_a_damaged_worker_drops_no_case(self):
        sound = self.selftest(FAULTS[0])
        # The second dispatch is that of the run with no fault.
        self.assertEqual(self.selftest(FAULTS[0], FAULT_CALL="vkCmdDispatch", FAULT_ACTION="error",
                                       FAULT_EVERY=2), sound)
        self.assertEqual(self.made("devices"), 2)

    def test_a_case_that_fails_by_itself_is_dropped_once(self):
        (first,), _ = self.selftest("write-nothing")
        name = first.split()[-1].split(",")[0]
        self.qconform("shaders", "--out", "all")
        self.write(f"wrong/probe-{name.split('.')[1]}.spv",
                   (self.folder / "all/probe-bytes-signed-shift.spv").read_bytes())
        rows, notes = self.selftest("write-before", "write-nothing", "--shader-dir", "wrong",
                                    jobs=2)
        self.assertEqual(notes.count(f"{name} fails even with no fault planted"), 1)
        self.assertEqual([(row.split()[0], name in row) for row in rows], [("caught", False)] * 2)
