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


def main(users_file: str, *command: str) -> None:
    # The server inherits the lock that says it is running.
    server = subprocess.Popen(command, close_fds=False)

    def stop_when_abandoned() -> None:
        fcntl.flock(os.open(users_file, os.O_RDWR), fcntl.LOCK_EX)
        server.send_signal(signal.SIGINT)

    threading.Thread(target=stop_when_abandoned, daemon=True).start()
    server.wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
