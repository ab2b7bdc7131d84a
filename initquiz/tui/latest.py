"""Slow work off the interface thread, for requests that come faster than they can be served."""

from collections.abc import Callable
from typing import Generic, TypeVar

from initquiz.errors import UserError
from initquiz.tui.window import OrderlyScreen

Request = TypeVar("Request")
Outcome = TypeVar("Outcome")


class Latest(Generic[Request, Outcome]):
    """Serves one request at a time, and then only the newest. Holding a key queues nothing."""

    def __init__(
        self,
        owner: OrderlyScreen,
        compute: Callable[[Request], Outcome],
        show: Callable[[Request, Outcome], object],
    ) -> None:
        self._owner = owner
        self._compute = compute
        self._show = show
        self._wanted: Request | None = None
        self.is_busy = False

    def ask(self, request: Request) -> None:
        is_new, self._wanted = request != self._wanted, request
        if is_new and not self.is_busy:
            self._start(request)

    def _start(self, request: Request) -> None:
        def work() -> None:
            try:
                self._owner.call_later(self._finish, request, self._compute(request))
            except UserError as error:
                self._owner.call_later(self._fail, request, error)

        self.is_busy = True
        self._owner.run_worker(work, thread=True)

    def _finish(self, request: Request, outcome: Outcome) -> None:
        self._go_on(request)
        self._show(request, outcome)

    def _fail(self, request: Request, error: UserError) -> None:
        if self._wanted == request:
            self._wanted = None  # So that it can be asked for again.
        self._go_on(request)
        self._owner.app.tell(str(error), trouble=True)

    def _go_on(self, served: Request) -> None:
        self.is_busy = False
        if self._wanted is not None and self._wanted != served:
            self._start(self._wanted)
