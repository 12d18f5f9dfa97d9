"""The built-in backend on devices that imitation.c makes out of lavapipe."""

import json

import support

DOT = "probe.dot-s-packed.n8x64k1"
BYTES = "probe.bytes-signed-unpack32.n8x64"
PLAIN = "probe.dot-s-plain.n8x64k1"
MIB = 1 << 20


def device(**settings):
    return {"VK_LAYER_PATH": support.BUILD / "tests" / "harness" / "layers",
            "VK_INSTANCE_LAYERS": "VK_LAYER_QCONFORM_faults",
            **{f"IMITATE_{key.upper()}": value for key, value in settings.items()}}


class Devices(support.TestCase):
    def run_on(self, *words, code=0, **settings):
        return self.run_cases(*words, "--driver", support.lavapipe(), code=code,
                              env=device(**settings))

    def features(self, **settings):
        done = self.qconform("devices", "--json", "--driver", support.driver("LAVAPIPE_26"),
                             env=device(**settings))
        return set(json.loads(done.stdout)[0]["features"])

    def test_core_features_need_no_extension(self):
        for minor, skipped in [(3, []), (2, [DOT]), (1, [BYTES, DOT])]:
            with self.subTest(minor):
                results = self.run_on(DOT, BYTES, PLAIN, minor=minor, no_extensions=1)
                self.assertEqual(results.named("Skip"), skipped)
                self.assertEqual(len(results.named("Pass")), 3 - len(skipped))

    def test_an_older_device_has_them_by_extension(self):
        results = self.run_on(DOT, BYTES, minor=1)
        self.assertEqual(results.named("Pass"), [BYTES, DOT])

    def test_a_mandatory_feature_excuses_nothing(self):
        results = self.run_on(DOT, PLAIN, code=1, minor=3, no_dot=1)
        self.assertEqual(results.statuses, {DOT: "Fail", PLAIN: "Pass"})
        self.assertIn("Vulkan 1.3, which requires shaderIntegerDotProduct",
                      results.cases[DOT]["reason"])

    def test_an_optional_feature_is_a_skip(self):
        results = self.run_on(DOT, PLAIN, minor=2, no_dot=1)
        self.assertEqual(results.statuses, {DOT: "Skip", PLAIN: "Pass"})

    def test_the_only_subgroup_size_need_not_be_required(self):
        program = self.write("sum.txt", "program 1\nlocal_size 8 1 1\nsubgroup_size 8\n"
                                        "%lane = u32 lane\noutput %lane\n")
        other_size = "probe.subgroup-sum-add.n1000x64s16"
        results = self.run_cases(
            "probe.matrix-coop.n128k2v1", "conv.implicit-coop.4c-4c.mb1ic4ih4oc4kh1", other_size,
            "probe.subgroup-sum-add.x8s8", "--program", program,
            "--driver", support.driver("LAVAPIPE_26"), env=device(no_size_stage=1))
        self.assertEqual(len(results.named("Pass")), 4)
        self.assertIn("maxSubgroupSize is 8", results.cases[other_size]["reason"])
        self.assertLessEqual({"subgroupSizeControl", "subgroupSize8"},
                             self.features(no_size_stage=1))

    def test_device_scope_is_used_only_where_it_is_allowed(self):
        atomic = "program.known.float-bits"
        results = self.run_on(atomic, "probe.subgroup-sum-add.n1000x64",
                              "probe.bytes-update-neighbours.n1000x64", minor=2, no_scope=1)
        self.assertEqual(len(results.named("Pass")), 2)
        self.assertIn("lacks vulkanMemoryModelDeviceScope", results.cases[atomic]["reason"])

    def test_devices_lists_versions_sizes_and_matrices(self):
        self.assertLessEqual({"spirv1.6", "bufferDeviceAddress", "maintenance4", "subgroupSize8",
                              "shaderSharedInt64Atomics", "VK_SUBGROUP_FEATURE_CLUSTERED_BIT",
                              "matrix8x8x8-s8-s8-s32", "matrix8x8x8-u8-u8-u32"}, self.features())
        for settings, newest in [({"minor": 2}, {"spirv1.4", "spirv1.5"}),
                                 ({"minor": 1}, {"spirv1.4"}),
                                 ({"minor": 1, "no_extensions": 1}, set())]:
            found = {name for name in self.features(**settings) if "spirv" in name}
            self.assertEqual(found, newest)

    def test_a_large_case_is_held_once_and_given_back(self):
        large = f"probe.address-product.n{6 * MIB}x64"  # 24 MiB in, and as much out
        results = self.run_on(large, PLAIN, "--in-order", "--jobs", 1, log=self.folder / "log")
        self.assertEqual(len(results.named("Pass")), 2)
        during, after = map(int, (self.folder / "log").read_text().split())
        self.assertEqual(during // MIB, 48)
        self.assertLessEqual(after, 16 * MIB)

    def test_a_validation_message_names_the_case_and_its_objects(self):
        name = "conv.im2col-dot.4c-4c.mb1ic8ih6oc8kh3"
        results = self.run_cases(name, "--driver", support.driver("LAVAPIPE_26"), "--validate",
                                 "--fault", "dispatch-barrier-dropped", code=1)
        for text in f"[{name}::prepack_image]", "[packed weights (image 0)]":
            self.assertIn(text, results.cases[name]["reason"])

    def test_a_lost_device_may_be_a_watchdogs_doing(self):
        results = self.run_cases(
            PLAIN, "--driver", support.lavapipe(), code=1,
            env={**device(), "FAULT_CALL": "vkWaitForFences", "FAULT_ACTION": "error"})
        self.assertRegex(results.cases[PLAIN]["reason"], "VK_ERROR_DEVICE_LOST.*watchdog")
