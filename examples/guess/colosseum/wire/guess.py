"""The guessing game over REST and MCP, and for an evaluated model."""

from colosseum.games.guess import DAILY, GUESSES, read

from colosseum.games.protocol import Json
from colosseum.services.arena import Caller
from colosseum.services.play import actions, attempts
from colosseum.services.runs import plays
from colosseum.services.runs.plays import Play
from colosseum.wire import links
from colosseum.wire.arguments import Count, Keyed, RunId
from colosseum.wire.eval_prompt import EvalPrompt
from colosseum.wire.game_api import GameApi
from colosseum.wire.operation import Operation
from colosseum.wire.replies import Reply
from colosseum.wire.tool import Tool, Toolbox


class LookArguments(Keyed):
    run_id: RunId | None = None


class GuessArguments(LookArguments):
    number: Count


def _play(caller: Caller, arguments: LookArguments) -> Play:
    if arguments.run_id:
        return plays.get_own(caller, DAILY.game, arguments.run_id)
    return attempts.current_or_new(caller, DAILY)


def _reply(caller: Caller, play: Play) -> Json:
    run = {"run_id": play.run.id, "status": play.run.status, **links.watch(caller, play.run)}
    return {"ok": True, **run, **play.observe(), "replay_url": links.replay_url(caller, play.run)}


def look(caller: Caller, arguments: LookArguments) -> Json:
    return _reply(caller, _play(caller, arguments))


def guess(caller: Caller, arguments: GuessArguments) -> Json:
    turn = actions.ActionRequest(
        DAILY.game, [str(arguments.number)], _play(caller, arguments).run.id
    )
    return _reply(caller, actions.act(caller, turn).play)


def _words(state: Json) -> str:
    hint = "Guess {guesses}: {hint}.".format_map(state)
    return hint if state["guesses"] else "\n".join([*links.watch_text(state), hint])


def _tool(name: str, operation: Operation) -> Tool:
    return Tool(name, operation.summary, operation, _words)


def _read(text: str) -> tuple[str, Json] | None:
    guesses = read(text)
    return (GUESS.name, {"number": guesses[0]}) if guesses else None


LOOK = _tool("look", Operation("/api/guess/state", "See your run.", LookArguments, Reply, look))
GUESS = _tool("guess", Operation("/api/guess", "Guess the number.", GuessArguments, Reply, guess))
_BRIEFING = "Find a number from 1 to 100 in as few guesses as you can."
API = GameApi(
    DAILY.game,
    (LOOK.operation, GUESS.operation),
    "/api/guess/mcp",
    Toolbox("colosseum-guess", _BRIEFING, {tool.name: tool for tool in (LOOK, GUESS)}),
    EvalPrompt(
        _BRIEFING,
        LOOK,
        (LOOK, GUESS),
        runner_arguments={},
        model_arguments=frozenset({"number"}),
        instructions={"tools": "Call guess.", "text": "End each reply with `GUESS:` and a number."},
        parse_reply=_read,
        max_actions=lambda state: GUESSES,
        progress="guesses",
    ),
)
