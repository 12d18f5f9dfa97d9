"""index.html in a browser. The tests share one process, and so one browser and one set of runs."""


def load_tests(loader, *_):
    return loader.loadTestsFromNames(
        ["page_values", "page_verdicts", "page_groups", "page_use", "page_statistics"])
