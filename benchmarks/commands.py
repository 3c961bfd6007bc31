"""Whole commands, timed from outside."""

import statistics
import subprocess
import time
from contextlib import closing
from pathlib import Path

from benchmarks.load import arena_server
from colosseum.cli.sokoban import MAX_FILE_BYTES
from colosseum.config import Settings
from colosseum.evals import models, runner
from colosseum.games.sokoban.generate import generate
from colosseum.services.admin.opening import open_arena
from colosseum.services.evaluations import episodes, suites
from colosseum.services.evaluations.plan import Plan
from tests.support import memory
from tests.support.provider import FakeProvider
from tests.support.server import BIN, environment

_XSB = str.maketrans(".PBGT", " @$.#")


def seconds(folder: Path, *arguments: object) -> float:
    command, began = [BIN / "colosseum", *map(str, arguments)], time.perf_counter()
    subprocess.run(command, env=environment(folder), check=True, capture_output=True)
    return time.perf_counter() - began


def first_answer(folder: Path) -> float:
    began = time.perf_counter()
    with arena_server(folder):
        return time.perf_counter() - began


def level_file(path: Path, count: int) -> Path:
    levels = (generate(2, f"{time.time()}/{number}")[0] for number in range(count))
    path.write_text(
        "\n\n".join("\n".join(each.grid(each.start)).translate(_XSB) for each in levels)
    )
    return path


def runner_seconds(folder: Path, plan: Plan, concurrency: int) -> float:
    """The playing alone, without the start-up and the report."""
    with closing(open_arena(Settings(data=folder))) as arena:
        player = models.player(plan, retries=0, timeout=60)
        evaluation = episodes.create(arena, plan, suites.tasks(arena, plan), prompt_version=0)
        began = time.perf_counter()
        list(runner.play(arena, evaluation, player, concurrency))
        return time.perf_counter() - began


def evaluations(folder: Path) -> None:
    cold = seconds(folder, "eval", "--bot=optimal", "--suite=standard", f"--seed={time.time()}")
    print(f"eval --bot optimal --suite standard, cold: {cold:.1f} s")
    with closing(FakeProvider()) as provider:
        plan = Plan(model="stepwise", base_url=provider.url, suite="p160")
        runner_seconds(folder, plan, 1)  # Makes the proofs, and fills the provider's own cache.
        turns = len(provider.requests)
        each = runner_seconds(folder, plan, 1) / turns
        print(f"A model turn, the endpoint included: {each * 1000:.1f} ms")
        provider.delay = 0.2
        plan = plan.model_copy(update={"model": "good"})
        one, many = (runner_seconds(folder, plan, concurrency) for concurrency in (1, 16))
        print(
            f"160 one-turn maps, playing: {one:.1f} s, 16 at once {many:.2f} s: {one / many:.1f}×"
        )
        command = ["eval", "--model=good", f"--base-url={provider.url}", "--suite=p160"]
        one, many = (seconds(folder, *command, f"--concurrency={n}") for n in (1, 16))
        print(f"The same, whole command: {one:.1f} s, 16 at once {many:.2f} s: {one / many:.1f}×")


def large_files(folder: Path, file: Path) -> None:
    hall = "\n".join(memory.HALL).translate(_XSB)
    for shape, board in (("tiny", "#####\n#@$.#\n#####\n\n"), ("50×50", f"{hall}\n\n")):
        file.write_text(board * (MAX_FILE_BYTES // len(board)))
        for command in ("solve", "levels import"):
            began = time.perf_counter()
            with subprocess.Popen(
                [BIN / "colosseum", *command.split(), file],
                env=environment(folder),
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            ) as process:
                assert process.stdout and b"Level 1" in process.stdout.readline()
                first, peak = time.perf_counter() - began, memory.peak_mb(process.pid)
                process.kill()
            print(f"{command}, 16 MB of {shape} levels: first result {first:.2f} s, {peak:.0f} MB")


def animations() -> None:
    for name, call in (
        ("398 steps on 50×50", "sokoban_gif(398)"),
        ("64,000 steps on 50×50", "sokoban_gif(64_000)"),
        ("50 shells", "artillery_gif()"),
    ):
        began = time.perf_counter()
        peak = memory.peak_mb_of(call)
        print(f"A GIF of {name}, with start-up: {time.perf_counter() - began:.2f} s, {peak:.0f} MB")


def measure(scratch: Path) -> None:
    folder = scratch / "0"
    print(f"--help: {statistics.median(seconds(folder, '--help') for _ in range(5)):.2f} s")
    for kind in ("new", "existing"):
        median = statistics.median(first_answer(scratch / str(n)) for n in range(5))
        print(f"Start to first answer, {kind} folder: {median:.2f} s")
    for count in (160, 1600):
        file = level_file(scratch / f"p{count}.xsb", count)
        imported = seconds(folder, "levels", "import", file)
        played = [
            seconds(folder, "eval", f"--bot={bot}", f"--suite=p{count}")
            for bot in ("optimal", "random")
        ]
        compared = seconds(folder, "compare", "optimal", "random")
        exported = seconds(folder, "evals", "export", "random")
        print(
            f"{count} levels: import {imported:.2f} s, eval by a bot {played[1]:.2f} s,"
            f" compare {compared:.2f} s, export {exported:.2f} s",
            flush=True,
        )
    large_files(folder, scratch / "large.xsb")
    animations()
    evaluations(folder)
