import json
from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

from colosseum.games.artillery import reading as artillery
from colosseum.games.sokoban import reading as sokoban
from colosseum.games.sokoban.board import DIRECTIONS
from tests.support.client import ROOT

CASES = list(map(json.loads, (ROOT / "tests/games/replies.jsonl").read_text().splitlines()))
RRU = "MOVES: right, right, up"
SOKOBAN = {
    "r r u": [
        *(
            f"MOVES: {route}"
            for route in (
                "right x2, up", "right×2 up", "2 right, 1 up", "2x right, up", "right 2, up",
                "R2 U1", "right twice, then up", "right (x2), up", "right 2 times and up",
                "right (2 steps), up (1 step)", "two steps right, one step up", "right*2, up",
                "→ → ↑", "➡️➡️⬆️", "right → right → up", "right -> right -> up", "right - right - up",
                "1. right 2. right 3. up", "(right, right, up)", "<right>, <right>, <up>",
                "右，右，上",
                "RRU (right, right, up)", "right, right, up (pushes the box up)", "rrU.", "2R1U",
                "right (to 3,4), right (4,4), up", "right, right, up. That puts it on the node.",
                "right, right, up — done", "right, right, up # done",
                "right, right, up. 3 steps in total.",
                "right. right. up.", "right, right, up (total moves: 3)", r"\boxed{RRU}",
                r"$\text{right} \rightarrow \text{right} \rightarrow \text{up}$",
                '[\n  "right",\n  "right",\n  "up"\n]', "right\nright\nup",
                "\n1. Right (to the box)\n2. Right\n\n3. Up - onto the node\n\nDone.",
                "\n* right\n* right\n* up\nThis pushes the box up.",
            )
        ),
        "Right, right, up.",
        "MOVES right right up",
        "### Moves\nright, right, up",
        "Final answer: right, right, up",
        "<moves>RRU</moves>",
        "I will go with MOVES: right, right, up",
        '{"note": "Not MOVES: left", "moves": ["right", "right", "up"], "resign": false}',
        '<tool_call>{"name": "move_action", "arguments": {"moves": "RRU"}}</tool_call>',
        f"{RRU}\nMoves: 3",
        f"{RRU}\nResign: no\nRETRACE: not needed",
        f"{RRU}\nRRU",
        f"{RRU}\n1. right\n2. right\n3. up",
        f"{RRU}\nRight, that should do it.",
        f"{RRU}\n{RRU}",
        f"{RRU}\nIf that fails I will send MOVES: down",
        f"{RRU}\n<think>Or MOVES: left",
        f"I first thought of MOVES: left\n{RRU}",
        f"Possible moves: up, left\n{RRU}",
        f"Left does not work:\n{RRU}",
        f"Traps to avoid: (3, 4)\n{RRU}",
        f"I should not:\nRESIGN\nInstead:\n{RRU}",
        f"MOVES: left\nThat hits a wall.\n{RRU}",
        f"MOVES: left\nNo, wait.\n`{RRU.lower()}`\nThat is optimal.",
        f"MOVES: left</think>{RRU}",
        f"<|channel|>analysis<|message|>MOVES: left<|end|><|channel|>final<|message|>{RRU}",
    ],
    "retrace": ["I should not resign.\nRETRACE", "**Retrace**", '{"action": "retrace"}'],
    "resign": [
        "RESIGN", "It is stuck. I resign.", "MOVES: resign", '{"resign": true}',
        "RESIGN (no solution)", "RESIGN - the block is stuck",
        "The block cannot move, so:\nRESIGN", "It is not solvable:\nRESIGN",
    ],
    None: [
        *(
            f"MOVES: {route}"
            for route in (
                "", "none", "3", "up or left", "up (or left)", "up?", "up/down", "up, jump, left",
                "up, left, ...", "right 2 up", "R2U", "RU x2", "(right, up) x2", "right x0",
                "right -2", "right x9999", "1 right 2 right 3 up", "right (1), right (2), up (3)",
                "up, right (3 steps)", "→, →, up", "not up", "up, RETRACE", "up. Then jump.",
                "right - jump - up", "\n- right\n- jump", "\nright\njump\nup", "u" * 1001,
                "right (push twice), up", "up (and left)", "right, up (repeat)",
                "up. After that, left.", "up,\njump", "up\nup",
            )
        ),
        "",
        "I might move up, or resign.",
        "Should I resign?",
        "Resign: no",
        "No RETRACE",
        "I should not:\nRESIGN",
        "**I mustn't send:**\n\n```\nRESIGN\n```",
        "I should not:\n- RESIGN\n- RETRACE",
        "MOVES: up\nI should not:\nRESIGN",
        "What to avoid:\n1. MOVES: up",
        "Available moves: up, down, left, right",
        "I cannot play MOVES: up",
        "Move right.\nThe box can then go up.",
        "Right.\nLet me think.",
        "<think>MOVES: up",
        "MOVES: up\nMOVES: left",
        "RETRACE\nMOVES: left",
        "MOVES: up\nIf that fails:\nRESIGN",
        "MOVES: up\nNo, wait.\nMOVES: left, jump",
        "MOVES: up\nNo, wait, let me use MOVES: left, jump",
        "MOVES: up\nWait, that was wrong, so maybe MOVES: left",
        "MOVES: up\nWait.\nAnswer: left, jump",
        "Plan A\nMOVES: up\nPlan B\nMOVES: left\nI choose A.",
    ],
}  # fmt: skip
ARTILLERY = {
    "45:60.5": [
        *(
            f"FIRE: {aim}"
            for aim in (
                "45 60.5", "45:60.5", "45°, 60.5%", "(45, 60.5)", "[45.0, 60.50].",
                "４５，６０．５",
                "angle=45, power=60.5", "power=60.5, angle=45°", "45 degrees at 60.5 power",
                "60.5 power, 45 degrees", r"$45^\circ, 60.5$", "45 (angle), 60.5 (power)",
                "\n- angle: 45\n- power: 60.5", "\n45,\n60.5", "45, 60.5. The last fell 20 short.",
                '{"power": 60.5, "angle": 45}', "45, 60.5\nThe last was FIRE: 40, 50",
            )
        ),
        "45, 60.5",
        "FIRE(45, 60.5)",
        "Angle: 45\nPower: 60.5",
        'More power.\n```json\n{"angle": 45, "power": 60.5, "note": "shot 2"}\n```',
    ],
    None: [
        *(
            f"FIRE: {aim}"
            for aim in (
                "45", "50,5, 70", "-45, 60", "45, −60", "45-60", "45, 60-65", "45, 60 (or 65)",
                "181, 60", "45, 101", "1e1, 60", "angle 45, angle 60", "<angle>, <power>",
                "45, 60\n50, 70", "45, 60\nFIRE: 50, 70", "45, 6*10", "45, 60?",
            )
        ),
        "My last shot was 45, 60.",
        "I will not use:\nFIRE: 45, 60",
    ],
}  # fmt: skip


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["reply"])
def test_replies_from_the_field(case):
    if case["game"] == "sokoban":
        read = ",".join(DIRECTIONS.get(each, each) for each in sokoban.read(case["reply"]))
    else:
        (shot,) = artillery.read(case["reply"])
        read = "angle {}, power {}".format(*shot.split(":"))
    assert read == case["means"]


@pytest.mark.parametrize(
    ("game", "reply", "means"),
    [
        pytest.param(game, reply, means, id=reply[:70])
        for game, table in ((sokoban, SOKOBAN), (artillery, ARTILLERY))
        for means, replies in table.items()
        for reply in replies
    ],
)
def test_a_reply_is_read_as_a_person_would_or_not_at_all(game, reply, means):
    assert game.read(reply) == (means and means.split())


def runs(words):
    return [(word, len(list(same))) for word, same in groupby(words)]


def full_width(text):
    return text.translate({ord(mark): ord(mark) + 0xFEE0 for mark in ":,()0123456789"})


ROUTES = [
    ", ".join,
    " ".join,
    " → ".join,
    ",\n".join,
    json.dumps,
    lambda words: "".join(word[0].upper() for word in words),
    lambda words: "".join(f"\n- {word}" for word in words),
    lambda words: "".join(f"\n{n}. {word.title()}" for n, word in enumerate(words, 1)),
    lambda words: ", ".join(f"{word} x{count}" for word, count in runs(words)),
    lambda words: f"{', '.join(words)} ({len(words)} steps)",
    lambda words: f"\n```text\n{', '.join(words)}\n```",
]
AIMS = ["{0}, {1}", "{0}°, {1}", "({0}, {1})", "power={1}, angle={0}", "\nangle: {0}\npower: {1}"]
LABELS = ["{}: ", "**{}:** ", "**{}**: ", "## {}: ", "Final answer: {}: ", "> {} : "]
WRAPPERS = [
    "{}",
    "`{}`",
    "__{}__",
    "```\n{}\n```",
    "<answer>{}</answer>",
    "<|begin_of_box|>{}<|end_of_box|>",
    "$\\boxed{{\\text{{{}}}}}$",
]
BEFORE = [
    "",
    "<think>\nMOVES: left\nFIRE: 1, 2\n</think>",
    "RESIGN</think>\n",
    "Legal moves: up, down. I could fire: 10, 20 is safe.\n\n",
    "Earlier I sent MOVES: down and FIRE: 3, 4.\n",
    "That settles it. ",
]
AFTER = [
    "",
    "\n\nTotal moves: 3",
    "\nNo need to resign: the box is reachable.",
    "\nResign: no",
    "\nIf it fails I may RETRACE, or FIRE: 5, 6",
    "\n<think>MOVES: left\nFIRE: 1, 2",
    "<|im_end|>",
]


@st.composite
def wrapped(draw, name, command):
    def pick(choices):
        return draw(st.sampled_from(choices))

    line = pick(LABELS).format(pick([name, name.title()])) + pick([str, full_width])(command)
    return (pick(BEFORE) + pick(WRAPPERS).format(line) + pick(AFTER)).replace(
        "\n", pick(["\n", "\r\n"])
    )


@given(st.data(), st.text("udlr", min_size=1, max_size=30), st.sampled_from(ROUTES))
def test_no_wrapping_changes_a_route(data, route, write):
    reply = data.draw(wrapped("MOVES", write([DIRECTIONS[step] for step in route])))
    assert sokoban.read(reply) == list(route)


@given(st.data(), st.integers(0, 1800), st.integers(0, 1000), st.sampled_from(AIMS))
def test_no_wrapping_changes_a_shot(data, angle, power, form):
    aim = f"{angle / 10:g}", f"{power / 10:g}"
    assert artillery.read(data.draw(wrapped("FIRE", form.format(*aim)))) == [":".join(aim)]


@pytest.mark.parametrize("filler", [" ", "()", "1", "up, ", "MOVES: up ", '{"a":', "_", "-"])
def test_a_megabyte_of_anything_is_read_to_its_end(filler):
    noise = filler * (2**20 // len(filler))
    assert sokoban.read(f"MOVES: x{noise}\nNo, wait.\n{RRU}") == list("rru")
    assert artillery.read(f"FIRE: x{noise}\nNo, wait.\nFIRE: 45, 60") == ["45:60"]
