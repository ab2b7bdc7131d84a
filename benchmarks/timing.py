"""CPU time, which other programs on the machine hardly change."""

import statistics
import time
from collections.abc import Callable


def median_ms(action: Callable[[], object], runs: int = 7) -> float:
    times = []
    for _ in range(runs):
        start = time.process_time()
        action()
        times.append(1000 * (time.process_time() - start))
    return statistics.median(times)
