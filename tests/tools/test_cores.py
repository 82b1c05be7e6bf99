import os
import time

from bot.base.process import Processes
from tools.base.cores import on_two_cores


def _slowly(number):
    time.sleep(0.0002)
    return number, os.getpid()


def _shared_out(count):
    return list(on_two_cores(_slowly, range(count)))


async def test_a_long_list_comes_back_whole_and_in_order_from_two_processes():
    numbers, workers = zip(*await Processes().run(_shared_out, 1_234), strict=True)
    assert numbers == tuple(range(1_234))
    assert len(set(workers)) == min(os.cpu_count(), 2)
