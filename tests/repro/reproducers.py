"""Exporting, building and running reproducers."""

import os

import support

VALIDATED = {"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
             "VK_LAYER_VALIDATE_SYNC": "1",
             "VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC": "1",
             # The loader would stack every installed release of a layer that is named this way.
             "VK_LAYER_PATH": os.environ.get("VK_ADD_LAYER_PATH"),
             "VK_LOADER_DEBUG": "layer"}


def on(manifest):
    return {"VK_DRIVER_FILES": manifest, "VK_ICD_FILENAMES": manifest}


def bad_driver(does=None):
    return {"LD_PRELOAD": os.environ["BAD_DRIVER"], "BAD_DRIVER_DOES": does}


class TestCase(support.TestCase):
    def lavapipe_22_3(self):
        manifest = support.driver("LAVAPIPE")
        if '"22.3.' not in self.qconform("devices", "--json", "--driver", manifest).stdout:
            self.skipTest("this system's lavapipe is not 22.3")
        return manifest

    def export(self, *names, env=None):
        """The names that were exported, each into a folder of its own."""
        return self.command(os.environ["EXPORT_CASES"], *names,
                            env={**on(support.lavapipe()), **(env or {})}).stdout.split()

    def build(self, folder):
        self.command("cc", "-Wall", "-Wextra", "-Werror", "repro.c", "-o", "repro", "-lvulkan",
                     cwd=self.folder / folder)

    def replay(self, folder, *words, code, env=None):
        """What the reproducer prints."""
        done = self.command("./repro", *words, code=code, cwd=self.folder / folder,
                            env={**on(support.lavapipe()), **(env or {})})
        return done.stdout + done.stderr

    def assert_clean_pass(self, folder):
        output = self.replay(folder, "--runs", 2, code=0, env=VALIDATED)
        self.assertIn("NO FAULT", output)
        self.assertRegex(output, 'Insert instance layer "?VK_LAYER_KHRONOS_validation')
        self.assertNotRegex(output, "Validation (Error|Warning)|VUID|SYNC-")
