"""Pictures of runs: single frames, animations and link previews."""

from collections.abc import Callable

from colosseum.errors import Refusal
from colosseum.games import card
from colosseum.games.pictures import Artist, Recording
from colosseum.games.protocol import Outcome
from colosseum.games.registry import BOARDS, GAMES
from colosseum.games.spec import EVALUATION
from colosseum.phrases import phrase
from colosseum.services.arena import Arena
from colosseum.services.evaluations import lookup
from colosseum.services.play.replays import Replay
from colosseum.services.runs.plays import Play

GIF_SECONDS = 0.3


def frame_png(play: Play, frame: int | None = None) -> bytes:
    """Return the board after so many actions; by default, as it stands."""
    recording = _recording(play)
    frame = len(recording.actions) if frame is None else frame
    if frame <= len(recording.actions) and (png := _artist(play).frame(recording, frame)):
        return png
    raise Refusal("unknown_frame", phrase("Run %(id)s has no such picture.", id=play.run.id), 404)


def animation(arena: Arena, replay: Replay) -> bytes:
    """Return the run as a GIF, unless only single frames of it may be seen."""
    play = replay.play
    if replay.images_only:
        message = phrase(
            "A visual run shows only as PNG frames until %(day)s closes.", day=play.run.day
        )
        raise Refusal("sealed", message, 403)
    recording = _recording(play)._replace(puzzle=play.puzzle.without_proof())
    return arena.jobs.run(GIF_SECONDS, _artist(play).animation, recording)


def preview(arena: Arena, replay: Replay, say: Callable[[str], str]) -> bytes:
    """Return the card that a link to the run unfolds into, with its words as `say` gives them."""
    play, run = replay.play, replay.play.run
    outcome = Outcome(run.status, run.reason, run.steps, run.score)
    lines, picture = _artist(play).preview(_recording(play), outcome, replay.images_only)
    heading = " · ".join(filter(None, (say(_mode_title(run.mode)), run.day)))
    played_in = lookup.of_run(arena, run)
    name = played_in[0].title if played_in else play.player.name
    return card.png(heading, say(name or ""), [say(line) for line in lines], picture)


def _mode_title(mode: str) -> str:
    if mode in BOARDS:
        return BOARDS[mode].title
    return phrase("Evaluation") if mode == EVALUATION else phrase("Practice")


def _artist(play: Play) -> Artist:
    return GAMES[play.puzzle.game.name].artist


def _recording(play: Play) -> Recording:
    run = play.run
    return Recording(play.puzzle.content, play.state, run.action_list, run.seed, run.view)
