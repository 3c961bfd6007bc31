"""Every operation and MCP endpoint: each game's, and those that all games share."""

from colosseum.wire import agents, boards, evaluations, events, runs
from colosseum.wire.artillery.api import API as ARTILLERY
from colosseum.wire.sokoban.api import API as SOKOBAN

INSTALLED = [SOKOBAN, ARTILLERY]

APIS = {api.game: api for api in INSTALLED}
START_EVALUATION = evaluations.starting({api.game: api.mcp_path for api in INSTALLED})
OPERATIONS = [
    *(operation for api in APIS.values() for operation in api.operations),
    runs.reading([api.run_details for api in APIS.values()]),
    runs.WRITE_UP,
    runs.WITHDRAW,
    START_EVALUATION,
    evaluations.READ,
    evaluations.FINISH,
    agents.ROTATE_KEY,
    boards.BOARD,
    events.BOARD,
    boards.STATS,
]
TOOLBOXES = {
    api.mcp_path: api.toolbox.with_tool(evaluations.start_tool(START_EVALUATION, api))
    for api in INSTALLED
}
