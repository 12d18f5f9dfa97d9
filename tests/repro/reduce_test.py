"""reduce.sh, on a real crash of lavapipe 22.3's compiler."""

import reproducers
import support
from reproducers import on


class Reduce(reproducers.TestCase):
    def test_the_reduced_module_is_smaller_and_crashes_alike(self):
        old = self.lavapipe_22_3()
        self.qconform("shrink", "program.known.float-bits", "--driver", old, "--out", "a fault")
        folder = self.folder / "a fault"
        done = self.command("bash", folder / "reduce.sh", code=2,
                            env=on(support.driver("LAVAPIPE_26")))
        self.assertRegex(done.stderr, r"(?s)nothing to reduce.*device: llvmpipe.*NO FAULT")
        done = self.command("bash", folder / "reduce.sh", "no such gpu", code=2, env=on(old))
        self.assertIn("CANNOT RUN", done.stderr)
        self.command("bash", folder / "reduce.sh", env=on(old))
        reduced = (folder / "reduced/program.spv").read_bytes()
        self.assertLess(len(reduced), 0.7 * (folder / "program.spv").stat().st_size)
        (folder / "program.spv").write_bytes(reduced)
        self.command("spirv-val", "--target-env", "vulkan1.1", folder / "program.spv")
        self.build(folder)
        self.assertIn("Cannot select", self.replay(folder, "--compile-only", code=1, env=on(old)))
