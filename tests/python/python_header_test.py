"""A backend in Python gets all that backend.h gives one in C, under the same names."""

import re
import unittest

import support

FOLDER = support.SOURCE / "harness/python"
HEADER = re.sub(r"/\*.*?\*/", "", (support.SOURCE / "include/qconform/backend.h").read_text(),
                flags=re.DOTALL)
TABLES = (FOLDER / "tables.c").read_text()
# Members that need no row: other code passes them on, or Python has no use for them.
BY_HAND = {
    "qc_tensor": {"data"},
    "qc_stage": {"kernel", "probe_parameters"},
    "qc_problem": {"tensors", "tensor_count", "stages", "stage_count"},
    "qc_kernel": {"user"},
    "qc_catalogue": {"kernels", "kernel_count"},
    "qc_device_info": {"heaps", "heap_count"},
    "qc_heap": {"bytes", "device_local"},
    "qc_open_parameters": {"options", "observer", "compile_only"},
    "qc_expectation": {"lowest", "highest", "gaps", "gap_count"},
    "qc_gap": {"element", "below", "above"},
    "qc_message": {"text"},
    "qc_observer": {"user", "tracing"},
    "qc_backend": {"interface_version", "catalogue"},
}
# A backend in Python builds no Vulkan pipelines of its own, so it has no `compile`.
FOR_COMPILE = {"compile", "qc_statistic", "qc_built_pipeline", "qc_compile_parameters"}


def definitions(kind):
    return dict(re.findall(rf"typedef {kind} (\w+) {{(.*?)}}", HEADER, re.DOTALL))


def enum_values(body):
    """By value, or for a mask by bit."""
    entries = re.findall(r"(QC_\w+)(?:\s*=\s*1 << (\d+))?", body)
    return {int(bit or position): name for position, (name, bit) in enumerate(entries)}


class HeaderTest(unittest.TestCase):
    def test_each_member_has_a_row(self):
        for struct, body in definitions("struct").items():
            if struct in FOR_COMPILE:
                continue
            data = " ".join(each + ";" for each in body.split(";") if "(" not in each)
            members = set(re.findall(r"(\w+)(?:\[\w+\])?[,;]", data)) - {"struct_size"}
            rows = set(re.findall(rf"AT\({struct}, (\w+)", TABLES))
            self.assertEqual(members, rows | BY_HAND.get(struct, set()), struct)

    def test_each_function_has_a_method(self):
        host = (FOLDER / "qconform/host.py").read_text()
        for struct, pattern in ("qc_backend", r"backend\.{}\("), ("qc_observer", r"def {}\(self"):
            for function in re.findall(r"\(\*(\w+)\)", definitions("struct")[struct]):
                if function not in FOR_COMPILE:
                    self.assertRegex(host, pattern.format(function))

    def test_each_enum_has_its_words_in_order(self):
        lists = [re.findall(r'"(\w*)"', words)
                 for words in re.findall(r"WORDS\((.*?)\)", TABLES, re.DOTALL)]
        for enum, body in definitions("enum").items():
            expected = {value: name.split("_", 2)[2].lower()
                        for value, name in enum_values(body).items() if enum != "qc_outcome"}
            self.assertIn(expected, [{value: word for value, word in enumerate(words) if word}
                                     for words in lists], enum)

    def test_each_outcome_has_an_exception(self):
        classes = re.findall(r'"""(QC_\w+).*\n\n    number = (\d+)',
                             (FOLDER / "qconform/__init__.py").read_text())
        self.assertEqual({0: "QC_OK", **{int(number): name for name, number in classes}},
                         enum_values(definitions("enum")["qc_outcome"]))
