"""Firefox and WebKitGTK under Selenium. Their drivers are taken from PATH, and nothing is fetched."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver

# Selenium Manager is not run for a driver whose path is given. Were it run, it would neither download nor report.
os.environ.update(SE_OFFLINE="true", SE_AVOID_STATS="true")


def program(source, *names):
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH: install {source}")
    return path


def at_home(folder):
    """An environment in which a browser keeps all its files in `folder`."""
    return {name: value for name, value in os.environ.items() if not name.startswith("XDG_")} | {"HOME": str(folder)}


@contextmanager
def firefox(folder):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("Debian's firefox-esr", "firefox-esr", "firefox")
    driver = program("conda-forge's geckodriver", "geckodriver")
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(folder))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    options.set_preference("network.dns.disabled", True)  # it would call its maker
    with webdriver.Firefox(options, webdriver.FirefoxService(driver, env=at_home(folder))) as browser:
        yield browser


@contextmanager
def display():
    command = [program("Debian's xvfb", "Xvfb"), "-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            yield f":{int(screen.stdout.readline())}"
        finally:
            screen.terminate()


@contextmanager
def webkit(folder):
    driver = program("Debian's webkit2gtk-driver", "WebKitWebDriver")
    with display() as name:
        service = webdriver.WebKitGTKService(driver, env=at_home(folder) | {"DISPLAY": name, "GDK_BACKEND": "x11"})
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as browser:
            yield browser
