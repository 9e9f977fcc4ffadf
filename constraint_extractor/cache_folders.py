"""Where results and compiled kernels are kept between runs."""

import os
import sys
from functools import cache
from pathlib import Path

FOLDER_NAME = "constraint-extractor"
OWNER_ONLY = 0o700


def default_folder() -> Path:
    """Where the cache is if no folder is named. Without a home, it is a temporary folder."""
    if named := os.environ.get("CONSTRAINT_EXTRACTOR_CACHE"):
        return Path(named)
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folder = Path(base, FOLDER_NAME)
    return folder if folder.is_absolute() and _can_be_written(folder) else _temporary_folder()


def keep_kernels_somewhere() -> None:
    """numba keeps them beside the code, or else at home, and fails if it can do neither."""
    if os.environ.get("NUMBA_CACHE_DIR") or _can_be_written(Path(__file__).parent / "__pycache__"):
        return
    folder = default_folder()
    folder = folder if _can_be_written(folder) else _temporary_folder()
    folder.mkdir(OWNER_ONLY, parents=True, exist_ok=True)
    os.environ["NUMBA_CACHE_DIR"] = str(folder / "kernels")
    if numba := sys.modules.get("numba"):
        numba.core.config.reload_config()


def _can_be_written(folder: Path) -> bool:
    """Whether it can, or can be made."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if os.path.exists(each))
    return nearest.is_dir() and os.access(nearest, os.W_OK)


@cache
def _temporary_folder() -> Path:
    """The same in each run, unless someone else could have put files there."""
    import tempfile

    user = os.getuid() if hasattr(os, "getuid") else 0
    folder = Path(tempfile.gettempdir(), f"{FOLDER_NAME}-cache-{user}")
    if not os.path.lexists(folder):
        folder.mkdir(OWNER_ONLY, exist_ok=True)
    status = folder.lstat()
    is_private = status.st_uid == user and status.st_mode & 0o777 == OWNER_ONLY
    return folder if is_private and not folder.is_symlink() else Path(tempfile.mkdtemp())
