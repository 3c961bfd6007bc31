"""Putting a database and its secret into the data folder as one step.

No rename moves two files. So the pair is made in `staging/new`, and the step is the renaming of
`staging` to `swapping`. Before it nothing has changed. After it only renames are left, and
whoever next opens the folder finishes them. Callers hold the folder's "start" turn.
"""

import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from colosseum.errors import Refusal
from colosseum.store.folder import Folder, move_durably, scratch, sync


@contextmanager
def staging(folder: Folder) -> Iterator[Folder]:
    """Yield a folder to fill, and commit to it unless the block raises. Call `finish` next."""
    with scratch(folder.staging) as path:
        new = Folder(path / "new")
        new.path.mkdir()
        new.database.touch(mode=0o600)
        new.secret.touch(mode=0o600)
        yield new
        for each in (new.database, new.secret, new.path, path):
            sync(each)
        path.rename(folder.swapping)


def finish(folder: Folder) -> Path | None:
    """Complete a committed swap, if any, and return the folder that holds what it replaced."""
    shutil.rmtree(folder.staging, ignore_errors=True)
    if not folder.swapping.exists():
        return None
    try:
        sync(folder.path)
        _exchange(folder)
        return _keep_replaced(folder)
    except OSError as error:
        message = f"The new data is safe in {folder.path}, but not yet in place: {error.strerror}."
        raise Refusal("bad_folder", f"{message} Put that right; the next start finishes.") from None


def _exchange(folder: Folder) -> None:
    """Move the old files out and the new ones in. Safe to repeat after a crash."""
    new = Folder(folder.swapping / "new")
    for arriving, leaving in ((new.database, folder.database_files), (new.secret, [folder.secret])):
        if arriving.exists():
            for file in filter(Path.exists, leaving):
                file.rename(folder.swapping / file.name)
            sync(folder.swapping)
            move_durably(arriving, folder.path / arriving.name)
    if new.path.exists():
        shutil.rmtree(new.path)


def _keep_replaced(folder: Folder) -> Path | None:
    """Move the old files to a dated folder and return it, or None if there were none."""
    if not any(folder.swapping.iterdir()):
        folder.swapping.rmdir()
        return None
    kept = folder.path / f"replaced-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(4)}"
    move_durably(folder.swapping, kept)
    return kept
