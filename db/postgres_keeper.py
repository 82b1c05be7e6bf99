"""Runs a Postgres server until its last user has gone, even if that user was killed.

Started as a script: `python postgres_keeper.py USERS_FILE COMMAND…`. Users hold a shared lock on
the file, which the kernel drops when they die, so an exclusive lock means that none is left.
"""

import fcntl
import os
import signal
import subprocess
import sys
import threading
import time


def main(users_file: str, *command: str) -> None:
    server = subprocess.Popen(command)
    abandoned = threading.Event()

    def stop_when_abandoned() -> None:
        fcntl.flock(os.open(users_file, os.O_RDWR), fcntl.LOCK_EX)
        abandoned.set()
        server.send_signal(signal.SIGINT)

    threading.Thread(target=stop_when_abandoned, daemon=True).start()
    # A negative status means that it was killed, as by the kernel when memory runs out.
    # After that, a start can fail until the dead server's backends have gone too.
    was_killed = server.wait() < 0
    while was_killed and server.wait() and not abandoned.is_set():
        time.sleep(1)
        server = subprocess.Popen(command)
        if abandoned.is_set():
            server.send_signal(signal.SIGINT)


if __name__ == "__main__":
    main(*sys.argv[1:])
