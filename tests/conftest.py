import os
import shutil
import signal
import subprocess

import pytest
from hypothesis import settings

from colosseum.services.admin.opening import create_if_absent
from colosseum.store.folder import Folder
from tests.support import templates
from tests.support.local import LocalArena
from tests.support.provider import FakeProvider
from tests.support.server import Server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A shell's background jobs ignore Ctrl-C, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def compiled_templates(tmp_path_factory):
    os.environ[templates.FOLDER] = str(tmp_path_factory.mktemp("templates"))


@pytest.fixture(scope="session")
def new_folder(tmp_path_factory):
    """A data folder as a first start leaves it, with a fixed secret so that maps repeat."""
    folder = tmp_path_factory.mktemp("new")
    create_if_absent(Folder(folder), b"a secret for tests")
    LocalArena(folder).close()
    return folder


@pytest.fixture
def folder(new_folder, tmp_path):
    return shutil.copytree(new_folder, tmp_path / "data")


@pytest.fixture
def small_disk(tmp_path):
    """A real filesystem of 4 MB."""
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", disk]).returncode:
        pytest.skip("Mounting a filesystem takes root.")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.fixture
def make_arena(folder):
    """Opens the test's folder in this process, with a clock that the test moves."""
    opened = []

    def make(**options):
        opened.append(LocalArena(folder, **options))
        return opened[-1]

    yield make
    for each in opened:
        each.close()


@pytest.fixture
def arena(make_arena):
    return make_arena()


@pytest.fixture
def nova(arena):
    return arena.register("Nova")


@pytest.fixture
def make_server(folder):
    """Serves the test's folder under real gunicorn, with two workers."""
    started = []

    def make(**options):
        started.append(Server(folder, **options))
        return started[-1]

    yield make
    for each in started:
        each.close()


@pytest.fixture
def server(make_server):
    return make_server()


@pytest.fixture(scope="session")
def shared_server(new_folder, tmp_path_factory):
    """For tests that need real HTTP but not an arena of their own. Use names that are unique."""
    folder = shutil.copytree(new_folder, tmp_path_factory.mktemp("shared") / "data")
    running = Server(folder, rate_limits="off")
    yield running
    running.close()


@pytest.fixture
def provider():
    fake = FakeProvider()
    yield fake
    fake.close()
