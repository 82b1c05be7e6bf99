import asyncio

from bot.base.process import Processes

LARGE = 10**7


async def test_one_persons_queue_holds_up_nobody_else():
    processes, running, done = Processes(), [], asyncio.Event()

    async def job(person, size):
        async with processes.slot(person, size):
            running.append(person)
            await done.wait()

    queue = [*[("A", LARGE)] * 5, ("B", LARGE), ("C", LARGE), ("D", 1000)]
    async with asyncio.TaskGroup() as group:
        for person, size in queue:
            group.create_task(job(person, size))
        await asyncio.sleep(0)
        at_first = list(running)
        done.set()
    assert at_first == ["A", "B", "D"]
    assert running[3] == "C"
