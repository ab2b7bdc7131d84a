"""Real Chromium, at the size of a phone or of a desktop."""

import os
import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

# The headless shell draws the same pages with half of the work.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
SIZES = {
    "phone": {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True},
    "desktop": {"viewport": {"width": 1280, "height": 800}},
}

needs_chromium = pytest.mark.skipif(
    CHROMIUM is None, reason="The browser tests need Chromium, on the PATH or in $CHROMIUM."
)

_FAULTS = """() => [
  ...(document.documentElement.scrollWidth > innerWidth ? ["The page overflows."] : []),
  ...[...document.querySelectorAll("button, a, input:not([type=hidden]), select, textarea")]
    .filter((each) => !each.hidden)
    .filter((each) => !(each.ariaLabel || each.labels?.length || each.textContent.trim()))
    .map((each) => `No label: ${each.outerHTML}`),
]"""


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@contextmanager
def tab_of(browser, link, size="desktop", **options):
    """No script may fail, and the content security policy may block nothing of ours."""
    with browser.new_context(**SIZES[size], **options) as context:
        context.set_default_timeout(10_000)
        tab = Tab(context.new_page(), size)
        tab.page.goto(link)
        yield tab
        assert tab.errors == []


class Tab:
    """After each step, it checks that nothing overflows and that every control has a label."""

    def __init__(self, page, size):
        self.page, self.size, self.errors = page, size, []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._note)
        page.on("dialog", lambda dialog: dialog.accept())

    @property
    def text(self):
        return " ".join(self.page.inner_text("body").split())

    def shows(self, text):
        expect(self.page.locator("body")).to_contain_text(text, timeout=10_000)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def type(self, text):
        """A line end presses Enter."""
        *lines, rest = text.split("\n")
        for line in lines:
            self.page.keyboard.insert_text(line)
            self.press("Enter")
        if rest:
            self.page.keyboard.insert_text(rest)

    def click(self, label):
        self.touch(
            self.page.locator("a, button, summary, label").filter(has_text=re.compile(label)).first
        )

    def touch(self, control):
        # The page ignores a second quick tap on a submit button, and a test is always quick.
        submits = control.evaluate("(control) => control.matches('button:not([type=button])')")
        (control.tap if self.size == "phone" and not submits else control.click)()
        self.settle()

    def fill(self, label, text):
        self.page.get_by_label(label).fill(text)

    def settle(self):
        self.page.wait_for_load_state()
        self.page.locator("body:not([aria-busy]) main").wait_for(state="attached")
        assert self.page.evaluate(_FAULTS) == []

    def _note(self, message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            self.errors.append(message.text)
