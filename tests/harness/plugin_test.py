"""Loading --backend, and choosing among its devices."""

import json
import shutil

import scripted
import support
from scripted import BACKEND, cases


class Loading(scripted.TestCase):
    def test_its_kernels_fill_the_names(self):
        names = self.names(*BACKEND, "--suite", "smoke")
        self.assertEqual({name.split(".")[1] for name in names}, {"copy", "twin"})

    def test_a_bare_file_name(self):
        shutil.copy(scripted.LIBRARY, self.folder / "mine.so")
        self.assertEqual(self.names("--backend", "mine.so", *cases(1)), cases(1))

    def test_what_is_no_backend(self):
        self.assert_refused(["list", "--backend", "./absent.so"], "absent.so", "No such file")
        self.assert_refused(["list", "--backend", self.write("text.so", "text")], "text.so")
        self.assert_refused(["list", "--backend", scripted.HERE / "libfault_layer.so"],
                            "symbol qconform_backend")

    def test_each_flaw_is_named(self):
        for flaw, cause in {"newer": "version 3, newer", "null": "returns NULL",
                            "crash": "signal 6", "no-execute": "has no execute",
                            "empty": "1 to 1024 kernels", "null-kernel": "kernel 1",
                            "name": '"Twin!": its name', "duplicate": "the same name",
                            "op": "op is unknown", "layouts": "input_layouts"}.items():
            with self.subTest(flaw):
                self.assert_refused(["run", *BACKEND], cause, env={"SCRIPT_FLAW": flaw})

    def test_what_lies_past_struct_size_is_zero(self):
        self.qconform("bench", *BACKEND, *cases(1, "twin"), "--out", "out",
                      env={"SCRIPT_FLAW": "short"})
        self.assertEqual(self.results().cases[cases(1, "twin")[0]]["timing"]["clock"], "host")

    def test_it_may_refuse_an_option(self):
        self.assert_refused(["run", *BACKEND, "--backend-option", "a=b"], "unknown option a=b")


class Devices(scripted.TestCase):
    ENV = {"SCRIPT_DEVICES": "Alpha 4090,Beta,Beta"}

    def chosen(self, *words):
        listed = self.qconform("devices", *BACKEND, "--json", *words, env=self.ENV).stdout
        return [device["index"] for device in json.loads(listed)]

    def test_by_index_or_name(self):
        self.assertEqual(self.chosen(), [0, 1, 2])
        self.assertEqual(self.chosen("--device", 2, "--device", "alpha"), [0, 2])
        self.assertEqual(self.chosen("--device", "beta"), [1, 2])
        self.assertEqual(self.chosen("--device", 4090), [0])
        for wish in "4", "gamma":
            self.assert_refused(["devices", *BACKEND, "--device", wish], "1, Beta", env=self.ENV)

    def test_equal_devices_get_their_own_folders(self):
        self.qconform("run", *BACKEND, *cases(1), "--out", "out", env=self.ENV)
        found = support.all_results(self.folder / "out").values()
        self.assertEqual(sorted(results.json["device_argument"] for results in found),
                         ["0", "1", "2"])

    def test_drivers_that_are_not_there(self):
        self.assert_refused(["run", "--driver", "absent.json"], "absent.json", "No such file")
        for text, cause in ("{}", "no ICD.library_path"), ("{bad", "not a driver manifest"):
            self.assert_refused(["run", "--driver", self.write("bad.json", text)], cause)
        self.assert_refused(["devices", "--driver", scripted.LIBRARY], "ends in .json")
        self.assert_refused(["devices"], "no Vulkan device", env={"VK_DRIVER_FILES": "absent.json"})

    def test_installed_drivers_are_found_as_the_loader_finds_them(self):
        manifest = self.folder / "data/vulkan/icd.d/own.json"
        manifest.parent.mkdir(parents=True)
        shutil.copy(support.driver("LAVAPIPE"), manifest)
        env = {"XDG_DATA_DIRS": f"{self.folder}/data:{self.folder}/data/.",
               "VK_DRIVER_FILES": None, "VK_ICD_FILENAMES": None}
        listed = json.loads(self.qconform("devices", "--json", env=env).stdout)
        self.assertEqual([device["manifest"] for device in listed if "data" in device["manifest"]],
                         [str(manifest)])
