"""How a job in another process tells the share that it has done: through a small file."""

from contextlib import suppress
from pathlib import Path

from ...solver.progress import Progress


def progress_writer(progress_file: str) -> Progress:
    """A `Progress` that writes the share done to a file, for the server's process to read."""
    told = -1.0

    def write(share: float) -> None:
        nonlocal told
        if share >= told + 0.01:
            told = share
            with suppress(OSError):
                partial = Path(f"{progress_file}.part")
                partial.write_text(str(float(share)))
                partial.replace(progress_file)

    return write


def read_progress(progress_file: Path) -> float | None:
    """The share done that a worker last wrote, or None if there is none to read."""
    with suppress(OSError, ValueError):
        return float(progress_file.read_text())
    return None
