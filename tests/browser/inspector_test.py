"""Drives the page of `bromo inspect` in headless Chromium.

BROMO_HOME names the VM. If SCREENSHOTS names a folder, each test leaves a picture there.
"""

import os
import signal
import subprocess
import tempfile
import unittest
import urllib.error
from pathlib import Path

from browser import HTTP, Browser, first_match

ROOT = Path(__file__).resolve().parents[2]
HOME = Path(os.environ.get("BROMO_HOME", ROOT / "build/jdk"))


class InspectorTest(unittest.TestCase):
    browser: Browser
    classes: str

    @classmethod
    def setUpClass(cls) -> None:
        cls.classes = cls.enterClassContext(tempfile.TemporaryDirectory())
        os.environ["BROMO_CACHE_DIR"] = f"{cls.classes}/.cache"
        sources = [*ROOT.glob("examples/*.java"), ROOT / "tests/browser/Busy.java"]
        subprocess.run([HOME / "bin/javac", "-g", "-d", cls.classes, *sources], check=True)
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.quit)

    def inspect(self, view: str, *arguments: str) -> str:
        """Starts a program under the inspector, and opens one of its views."""
        self.tool = self.enterContext(subprocess.Popen(
            [HOME / "bin/bromo", "inspect", "--", "java", "-cp", self.classes, *arguments],
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, process_group=0))
        self.addCleanup(os.killpg, self.tool.pid, signal.SIGTERM)
        address = first_match(r"(http://\S+)", self.tool.stderr)
        self.browser.open(f"{address}#{view}")
        self.browser.wait_for("#process", arguments[-1])
        return address

    def open_stepper(self) -> None:
        """Only a loaded method can be chosen, and all are once the program has printed."""
        self.inspect("stepper", "Arithmetic")
        first_match(r"= (30)", self.tool.stdout)

    def tearDown(self) -> None:
        if folder := os.environ.get("SCREENSHOTS"):
            self.browser.save_screenshot(Path(folder, self.id().split(".")[-1] + ".png"))

    def test_stepping_shows_the_operand_stack(self) -> None:
        self.open_stepper()
        self.browser.type("#method", "Arithmetic.comp")
        self.browser.wait_until("#methods option", lambda shown: shown == ["Arithmetic.compute"])
        self.browser.type("#method", "ute")
        self.browser.click("#break")
        self.browser.wait_for("#code .current", "iload_0")
        self.assertEqual(self.browser.texts("#locals tr")[1:], ["0 a int 1", "1 b int 2"])
        for next_instruction, stack in [("iload_1", ["1"]), ("iadd", ["2", "1"]), ("bipush", ["3"]),
                                        ("imul", ["10", "3"]), ("istore_2", ["30"])]:
            self.browser.click("#step")
            self.browser.wait_for("#code .current", next_instruction)
            self.assertEqual(self.browser.texts("#operands td:last-child"), stack)
        self.assertEqual(self.browser.texts("#meaning"), ["istore_2 Pops a value into a local."])

    def test_stepping_shows_objects_and_resumes(self) -> None:
        self.open_stepper()
        self.browser.type("#method", "Arithmetic$Pair.a")
        self.browser.click("#break")
        self.browser.wait_for("#objects", r"Pair #1 a 1 b 2")
        self.browser.click("#resume")
        self.browser.wait_for("#stepper-state", "Name a method")
        self.browser.type("#method", "bsent")
        self.browser.click("#break")
        self.browser.wait_for("#problem", "No loaded method")

    def test_promotion_is_shown(self) -> None:
        self.inspect("heap", "-XX:+UseSerialGC", "-Xmn16m", "-XX:MaxTenuringThreshold=6", "Ageing")
        self.browser.wait_for("#promotion", r"at age 6; [1-9]")
        self.browser.wait_for("#pauses tr", r"Young Allocation Failure .* Scavenge")

    def test_regions_are_shown(self) -> None:
        self.inspect("heap", "-XX:+UseG1GC", "-Xmn8m", "-XX:MaxTenuringThreshold=1", "Ageing")
        self.browser.wait_until("#regions .old", bool)

    def test_classes_are_followed_to_their_unloading(self) -> None:
        self.inspect("classes", "Delegation")
        self.browser.wait_for("#loaders details details details summary", "'app'")
        self.browser.wait_for("#unloaded tr", r"\$Proxy\d+ 'v\d+'")

    def test_a_threads_name_is_text_and_its_method_is_hot(self) -> None:
        self.inspect("threads", "Busy")
        self.browser.wait_for("#threads b", "^<script>document.title = 'run'</script>$")
        self.assertEqual(self.browser.texts("#threads script"), [])
        self.browser.wait_for("#hot tr", r"Busy.spin \d+% optimised")

    def test_deadlock_is_marked(self) -> None:
        self.inspect("threads", "Deadlock")
        self.browser.wait_for("#threads details", "Ada pays Bob .*DEADLOCK.* held by Bob pays Ada")

    def test_nothing_is_served_without_the_secret(self) -> None:
        server = self.inspect("heap", "Deadlock").rsplit("/", 2)[0]
        for path, body in [("/", None), ("/vm/threads", b""), (f"/{'0' * 32}/vm/threads", b"")]:
            with self.assertRaisesRegex(urllib.error.HTTPError, "404"):
                HTTP.open(server + path, body)


if __name__ == "__main__":
    unittest.main()
