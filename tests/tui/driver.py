"""Runs the real app without a terminal, and reads its screen."""

from contextlib import asynccontextmanager

from initquiz.tui.app import App


class Driver:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    @property
    def rows(self):
        strips = self.app.screen._compositor.render_strips()
        return [strip.text.rstrip() for strip in strips]

    @property
    def text(self):
        return "\n".join(self.rows)

    @property
    def notices(self):
        return [notification.message for notification in self.app._notifications]

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.settle()

    async def type(self, text):
        await self.press(*text)

    async def click(self, words):
        y, row = next((y, row) for y, row in enumerate(self.rows) if words in row)
        await self.pilot.click(offset=(row.index(words), y))
        await self.settle()

    async def settle(self):
        await self.pilot.pause()
        await self.app.workers.wait_for_complete()
        await self.pilot.pause()


@asynccontextmanager
async def running(library, *first_screen, size=(80, 24)):
    """Start at home, or at the screen that the function `first_screen` makes."""
    async with App(library, *first_screen).run_test(size=size) as pilot:
        driver = Driver(pilot)
        await driver.settle()
        yield driver
