"""page_test once more. ctest sets QCONFORM_BROWSER for it."""

from page_test import load_tests  # noqa: F401
