"""Headless Chromium, from Debian's chromium-driver and python3-selenium."""

import json
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service


def start():
    options = webdriver.ChromeOptions()
    # Chromium has no sandbox for root, which CI containers run as.
    for argument in "--headless=new", "--no-sandbox", "--disable-gpu", "--window-size=1280,900":
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    program = shutil.which("chromedriver") or "chromedriver"
    return webdriver.Chrome(service=Service(program, log_path=os.devnull), options=options)


def requests(browser):
    """What pages asked for since the last call."""
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    return [event["params"]["request"]["url"] for event in events
            if event["method"] == "Network.requestWillBeSent"
            and event["params"]["documentURL"].startswith("file:")]
