"""The ten links are found in a model's whole answer."""

from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colosseum.errors import Refusal
from colosseum.games.artillery import benchmark, pasted
from colosseum.games.artillery.rules import shots_param

PLAYED = benchmark.baselines()["bracketing"]
AMPERSANDS = ["&", "\\&", "\\u0026", "\\\\u0026", "&amp;", "&amp;amp;"]
AROUND = [
    *("{}", "{},", "{}, 5/5", "{},4", "{}.", "{};", "[replay]({})", "<{}>", "**{}**", "_{}_"),
    *(
        '"{}\\n",',
        "|{}|3|",
        "回放：{}得分5分",
        "{}，命中。",
        "{}５分",
        "{}&utm_source=chat.example",
    ),
]
OTHER_LINKS = [
    "",
    "/arena/replay?map=practice-x&shots=50:50",
    "/arena/replay?map=a01&shots=...",
    "/arena/replay?map=MAP&shots=SHOTS",
    "/api/arena/fire?map=a01&shots=none&angle=1&power=1",
]


def link(name, shots, page="replay", ampersand="&", spell=str):
    return f"https://arena.example/arena/{page}?map={name}{ampersand}shots={spell(shots)}"


@settings(max_examples=40)
@given(st.randoms(use_true_random=False))
def test_however_the_links_are_written_the_attempts_are_the_same(random):
    pick = random.choice
    parts = [pick(OTHER_LINKS)]
    for attempt in PLAYED:
        for fired in (random.randrange(len(attempt.shots)), len(attempt.shots)):
            style = pick(["replay", "play"]), pick(AMPERSANDS), pick([str, quote])
            written = link(attempt.map, shots_param(attempt.shots[:fired]), *style)
            parts.append(pick(AROUND).format(written.replace("/", pick(["/", "\\/"]))))
    random.shuffle(parts)
    assert list(pasted.read(pick([" ", "\r\n", ",", "、"]).join(parts)).attempts.values()) == PLAYED


def test_a_broken_link_is_named_when_its_map_has_no_other():
    nine = [link(each.map, shots_param(each.shots)) for each in PLAYED[:9]]
    with pytest.raises(Refusal) as refused:
        pasted.read(" ".join([*nine, link("a10", "450:70")]))
    assert "no link for a10" in refused.value.message and "450" in refused.value.message
