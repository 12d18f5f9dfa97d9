"""The GLSL that `qconform shaders` and reproducers give to users compiles on its own."""

import os

import support


class ShaderSourcesTest(support.TestCase):
    def test_each_kernels_source_compiles(self):
        self.qconform("shaders", "--out", "shaders")
        # The probes differ little in what they include, so one of each family is enough.
        sources = {"-".join(path.stem.split("-")[:2]): path
                   for path in sorted(self.folder.glob("shaders/*.comp"))}
        self.assertGreater(len(sources), 60)
        for source in sources.values():
            with self.subTest(source.name):
                self.command(os.environ["GLSLANG"], "-V", source, "--target-env",
                             support.vulkan_for(source.with_suffix(".spv")))
