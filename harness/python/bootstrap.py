"""What qconform starts Python with: it receives the package qconform, and serves calls."""
import sys

# The present folder comes first for `python -c`, and a file there must not pass for a module.
sys.path[:] = [folder for folder in sys.path if folder]


def main() -> None:
    import importlib.abc
    import importlib.machinery
    import json
    import types

    with open(3, "rb", closefd=False) as channel:
        sources, served = json.loads(channel.readline())

    class Sources(importlib.abc.MetaPathFinder, importlib.abc.Loader):
        def find_spec(self, name: str, path: object = None,
                      target: object = None) -> "importlib.machinery.ModuleSpec | None":
            spec = importlib.machinery.ModuleSpec(name, self, is_package="." not in name)
            return spec if name in sources else None

        def exec_module(self, module: types.ModuleType) -> None:
            exec(compile(sources[module.__name__], f"<{module.__name__}>", "exec"), vars(module))

    sys.meta_path.insert(0, Sources())
    importlib.import_module("qconform.calls").serve(served)


main()
