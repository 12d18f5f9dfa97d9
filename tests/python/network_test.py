"""A network that ONNX Runtime's tools quantized, as a new user would bring it."""

import json
import os

import numpy
import onnx
import onnx.numpy_helper

import python_support
import support

# Its first kernel of each op takes every scheme, and has the default ranges.
PLUGIN = os.environ["PLUGIN"]
LAYERS = ["image", "stem", "depthwise", "pointwise", "residual", "grouped", "dense", "scores",
          "scores"]


class NetworkTest(python_support.ModelsTestCase):
    script = "network.py"

    def layers(self, model):
        said = self.qconform("import", self.models / f"{model}.onnx", "--out", model,
                             env={"QCONFORM_PYTHON": self.python}).stdout
        self.assertRegex(said, r"Left out gate\w* \(\w*Sigmoid\): qconform has no such op")
        folders = sorted(path.parent for path in self.folder.glob(f"{model}/*/case.json"))
        self.assertEqual([path.name.split("-")[1].split("_")[0] for path in folders], LAYERS)
        return folders

    def assert_each_passes(self, folders, *options, **keywords):
        results = self.run_cases("--data", folders[0].parent.name, *options, **keywords)
        self.assertLessEqual(set(results.statuses.values()), {"Pass", "Skip"})
        passed = [results.cases[name] for name in results.named("Pass")]
        self.assertEqual({case["facets"]["folder"] for case in passed},
                         {str(path.relative_to(self.folder)) for path in folders})
        return results

    def test_three_commands_run_it_on_lavapipe_and_on_onnx_runtime(self):
        folders = self.layers("default")
        results = self.assert_each_passes(folders, "--driver", support.lavapipe())
        self.assertGreater(len({case["facets"]["kernel"] for case in results.cases.values()}), 15)
        self.assert_each_passes(folders, "--backend", python_support.EXAMPLE / "backend.py",
                                env={"QCONFORM_PYTHON": self.python})
        shapes = self.names("--shapes", "default/shapes.txt", "conv.strict.*")
        self.assertEqual(len(shapes), 4)
        self.assertEqual(shapes[0].split(".")[3], "mb1ic3ih18iw17oc8oh9kh3kw3sh2sw2ph0pw1")

    def test_uint8_layers_run_on_lavapipe(self):
        device = ("--driver", support.lavapipe())
        self.assert_each_passes(self.layers("channels"), "conv.direct-dot.*", "linear.auto.*",
                                "[adq]*", *device)
        self.assert_each_passes(self.layers("unsigned"), *device)

    def test_the_operator_form_gives_layers_that_onnx_runtime_passes(self):
        for model in ("operators", "unsigned"):
            with self.subTest(model):
                self.assert_each_passes(self.layers(model), "--backend",
                                        python_support.EXAMPLE / "backend.py", "--jobs", "1",
                                        env={"QCONFORM_PYTHON": self.python})

    def test_a_layer_given_its_real_input_expects_what_the_network_computes(self):
        for model in ("channels", "unfused", "operators", "unsigned"):
            nodes = onnx.load(str(self.models / f"{model}.onnx")).graph.node
            values = numpy.load(self.models / f"{model}.npz")
            makers = {node.output[0]: node for node in nodes}
            users = {node.input[0]: node for node in nodes}

            def codes(name, step):
                """From a float of the quantize-dequantize form to the codes beside it."""
                while name not in values:
                    name = step(name)
                return values[name]

            for layer in self.layers(model)[1:-1]:
                with self.subTest(model, layer=layer.name):
                    keys = json.loads((layer / "case.json").read_text())
                    (node,) = [each for each in nodes if each.name == keys["layer"]]
                    inputs = [node.input[0]]
                    if keys["op"] == "add":
                        inputs.append(node.input[1 if node.op_type == "Add" else 3])
                    given = [codes(name, lambda each: makers[each].input[0]) for name in inputs]
                    backend = python_support.MATRICES if keys["op"] == "linear" else PLUGIN
                    low, high = self.accepted(layer, backend,
                                              **dict(zip(("input", "input_b"), given)))
                    actual = codes(node.output[0], lambda each: users[each].output[0])
                    self.assertGreater(len(numpy.unique(actual)), 4)
                    numpy.testing.assert_array_equal(actual.ravel(),
                                                     actual.ravel().clip(low.ravel(), high.ravel()))

    def test_a_model_with_no_such_layer_is_refused_with_the_reasons(self):
        done = self.qconform("import", self.models / "float.onnx", code=2)
        self.assertIn("image is not quantized", done.stdout)
        self.assertIn("no quantized layer", done.stderr)

    def test_a_dynamically_quantized_conv_gets_the_scales_that_follow_it(self):
        self.qconform("import", self.models / "dynamic.onnx", "--out", "dynamic")
        (stem,) = self.folder.glob("dynamic/*-stem_quant")
        self.assertEqual(json.loads((stem / "case.json").read_text())["output_type"], "f32")
        constants = onnx.load(str(self.models / "dynamic.onnx")).graph.initializer
        (scale,) = [each for each in constants if each.name == "constant0_scale"]
        self.assertEqual(numpy.load(stem / "weight_scales.npy").tolist(),
                         [onnx.numpy_helper.to_array(scale).item()] * 8)
