import threading

from initquiz.tui.latest import Latest
from tests.tui.driver import running


async def test_requests_that_come_during_a_run_are_dropped_but_for_the_last(learner):
    may_finish, computed, shown = threading.Event(), [], []

    def compute(request):
        may_finish.wait()
        computed.append(request)
        return -request

    async with running(learner.library) as app:
        latest = Latest(app.app.screen, compute, lambda _, outcome: shown.append(outcome))
        for request in range(1, 50):
            latest.ask(request)
        may_finish.set()
        await app.settle()

    assert (computed, shown) == ([1, 49], [-1, -49])
