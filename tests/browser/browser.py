"""Headless Chromium, driven through chromedriver's WebDriver protocol."""

import base64
import json
import os
import re
import subprocess
import time
import urllib.request
from pathlib import Path
from typing import Any, Callable

PATIENCE_SECONDS = 300  # Only a guard against a hang.
# The resolver rule keeps Chromium's own services from reaching any other host.
CHROMIUM_FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--no-proxy-server",
    "--disable-background-networking", "--disable-component-update", "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--window-size=1280,960",
]
HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def first_match(pattern: str, lines: Any) -> str:
    for line in lines:
        if match := re.search(pattern, line):
            return match[1]
    raise AssertionError(f"the output ended without {pattern}")


class Browser:
    def __init__(self) -> None:
        self.driver = subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE,
                                       text=True)
        port = first_match(r"successfully on port (\d+)", self.driver.stdout)
        self.address = f"http://127.0.0.1:{port}/session"
        # Chromium refuses to start as root with its sandbox.
        flags = CHROMIUM_FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else [])
        wanted = {"alwaysMatch": {"goog:chromeOptions": {"args": flags}}}
        self.address += "/" + self.call("POST", "", {"capabilities": wanted})["sessionId"]

    def call(self, method: str, path: str, body: Any = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        with HTTP.open(urllib.request.Request(self.address + path, data, method=method)) as reply:
            return json.load(reply)["value"]

    def quit(self) -> None:
        self.call("DELETE", "")
        self.driver.terminate()
        self.driver.communicate()

    def open(self, address: str) -> None:
        self.call("POST", "/url", {"url": address})

    def find(self, selector: str) -> str:
        found = self.call("POST", "/element", {"using": "css selector", "value": selector})
        return f"/element/{next(iter(found.values()))}"

    def click(self, selector: str) -> None:
        self.call("POST", self.find(selector) + "/click", {})

    def type(self, selector: str, text: str) -> None:
        self.call("POST", self.find(selector) + "/value", {"text": text})

    def texts(self, selector: str) -> list[str]:
        """What each matching element shows, with its white space made single spaces."""
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText)"
        shown = self.call("POST", "/execute/sync", {"script": script, "args": [selector]})
        return [" ".join(text.split()) for text in shown]

    def wait_until(self, selector: str, holds: Callable[[list[str]], bool]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not holds(shown := self.texts(selector)):
            if time.monotonic() > deadline:
                raise AssertionError(f"{selector} still shows {shown}")
            time.sleep(0.1)

    def wait_for(self, selector: str, pattern: str) -> None:
        self.wait_until(selector, lambda shown: any(re.search(pattern, text) for text in shown))

    def save_screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.call("GET", "/screenshot")))
