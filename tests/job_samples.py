"""Jobs for worker processes to import."""

import os
import time
from pathlib import Path


def square(number, diary=None):
    if diary:
        with Path(diary).open("a") as file:
            file.write(f"{number}\n")
    print("chatter")
    return {"square": number * number}


def fail(how):
    if how == "exit":
        os._exit(7)
    if how == "interrupt":
        raise KeyboardInterrupt
    return {"raise": lambda: 1 / 0, "set": set}[how]()


def threads():
    from grapplewise.solver.budget import cores

    return [cores(), os.environ["OPENBLAS_NUM_THREADS"]]


def wait_for(mark):
    Path(mark).write_text(str(os.getpid()))
    time.sleep(60)
