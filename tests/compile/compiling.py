"""Runs of compiling_backend.c."""

import support

BACKEND = ("--backend", support.BUILD / "tests/compile/libcompiling_backend.so")
# By a case's width: instructions, spills, waves, and the machine code.
BEFORE = {1: "100 0 16 v_dot4c_i32_i8 v0, v1", 2: "200 0 16 dp4acc.mixed r0", 3: "50 0 8 v_mul"}
AFTER = {1: "104 0 16 v_mul_i32 v0", 2: "150 2 16 dp4acc.mixed r0", 3: "50 0 10 v_mul", 4: "9 0 8"}


def case(width):
    return f"repack.copy.nchw-nchw.1x1x1x{width}"


class TestCase(support.TestCase):
    def compile(self, pipelines, out, *words, env=None, **options):
        variables = {f"PIPELINE_{width}": text for width, text in pipelines.items()}
        return self.qconform("compile", *map(case, pipelines), *BACKEND, "--out", out, *words,
                             env={**variables, **(env or {})}, **options)
