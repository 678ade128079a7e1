"""How a job in another process tells the share that it has done: through a small file."""

from contextlib import suppress
from pathlib import Path

from ...solver.progress import Progress


def progress_writer(progress_file: str) -> Progress:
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
    with suppress(OSError, ValueError):
        return float(progress_file.read_text())
    return None
