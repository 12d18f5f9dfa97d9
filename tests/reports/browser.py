"""One headless browser for all tests of a process. QCONFORM_BROWSER=firefox picks Firefox."""

import atexit
import functools
import json
import os
import shutil
import unittest

from selenium import webdriver
from selenium.webdriver.chrome.service import Service as ChromeService
from selenium.webdriver.firefox.service import Service as FirefoxService

IS_FIREFOX = os.environ.get("QCONFORM_BROWSER") == "firefox"


def start_chromium():
    options = webdriver.ChromeOptions()
    # Chromium has no sandbox for root, which CI containers run as.
    for argument in ("--headless=new", "--no-sandbox", "--disable-gpu", "--force-dark-mode",
                     "--disable-smooth-scrolling", "--disable-ipc-flooding-protection"):
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    program = shutil.which("chromedriver") or "chromedriver"
    return webdriver.Chrome(service=ChromeService(program, log_path=os.devnull), options=options)


def start_firefox():
    program = os.environ.get("QCONFORM_GECKODRIVER")
    if not program:
        raise unittest.SkipTest("QCONFORM_GECKODRIVER names no program; scripts/test.sh sets it")
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.add_argument("--headless")
    options.set_preference("ui.systemUsesDarkTheme", 1)
    options.set_preference("general.smoothScroll", False)
    # The tests follow links faster than either browser lets a page change its URL.
    options.set_preference("dom.navigation.navigationRateLimit.count", 0)
    return webdriver.Firefox(service=FirefoxService(program, log_path=os.devnull), options=options)


@functools.cache
def shared():
    """Its system prefers a dark theme."""
    browser = start_firefox() if IS_FIREFOX else start_chromium()
    atexit.register(browser.quit)
    browser.set_window_size(1280, 900)
    return browser


def requests(browser):
    """What pages asked for since the last call. Only Chromium tells."""
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    return [event["params"]["request"]["url"] for event in events
            if event["method"] == "Network.requestWillBeSent"
            and event["params"]["documentURL"].startswith("file:")]
