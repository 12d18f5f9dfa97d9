"""Finding the drivers that the Vulkan loader would, and running the one that was asked for."""

import json
import os
import pathlib
import shutil
import unittest

import support


class Loader(support.TestCase):
    def setUp(self):
        super().setUp()
        loader = os.environ.get("QCONFORM_NEW_LOADER", "")
        if not os.path.exists(loader):
            raise unittest.SkipTest("QCONFORM_NEW_LOADER names no loader; scripts/test.sh sets it")
        self.write("prefix/lib/libvulkan.so.1", pathlib.Path(loader).read_bytes())
        self.env = {"LD_LIBRARY_PATH": self.folder / "prefix/lib",
                    "XDG_CONFIG_HOME": self.folder / "config", "XDG_DATA_DIRS": self.folder,
                    "VK_DRIVER_FILES": None, "VK_ICD_FILENAMES": None}

    def devices(self, *words):
        return json.loads(self.qconform("devices", "--json", *words, env=self.env).stdout)

    def set_loader(self, **settings):
        self.write("config/vulkan/loader_settings.d/vk_loader_settings.json",
                   json.dumps({"file_format_version": "1.0.1", "settings": settings}))

    def add_swiftshader(self, exclusively):
        self.set_loader(additional_drivers=[{"path": support.driver("SWIFTSHADER")}],
                        additional_drivers_use_exclusively=exclusively)

    def test_the_folder_beside_the_loader_is_searched(self):
        manifest = self.write("prefix/etc/vulkan/icd.d/own.json", "")
        shutil.copy(support.driver("LAVAPIPE"), manifest)
        self.assertIn(str(manifest), [device["manifest"] for device in self.devices()])

    def test_a_driver_that_the_settings_would_replace_or_join_is_refused(self):
        for exclusively in True, False:
            self.add_swiftshader(exclusively)
            self.assert_refused(["devices", "--driver", support.driver("LAVAPIPE")],
                                "SwiftShader", "vk_loader_settings.json", env=self.env)

    def test_the_settings_driver_is_listed_once_and_under_no_other_manifest(self):
        self.add_swiftshader(exclusively=True)
        self.env["VK_DRIVER_FILES"] = support.driver("LAVAPIPE")
        (device,) = self.devices()
        self.assertIn("SwiftShader", device["name"])
        self.assertIsNone(device.get("manifest"))

    def test_settings_that_name_no_driver_change_nothing(self):
        self.set_loader(stderr_log=["error"])
        (device,) = self.devices("--driver", support.driver("LAVAPIPE"))
        self.assertIn("llvmpipe", device["name"])
