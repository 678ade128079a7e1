from random import Random

import pytest
from support import DATA

from grapplewise.rules import CHANCE, Side
from grapplewise.rules.game import draw
from grapplewise.solver.bidding.opponents import RANDOM
from grapplewise.solver.play.bout import Bout
from grapplewise.solver.play.episode import Episode

FIGHTS = sorted((DATA / "fights").glob("*.toml"))


def one_entry_at_a_time(game, policies, rng):
    state = game.start()
    while (mover := game.mover(state)) is not None:
        if mover is CHANCE:
            state = game.after_roll(state, draw(game.chances(state), rng))
        else:
            legal = game.moves(state)
            state = game.after(state, draw(policies[mover].choices(state), rng) if legal[1:] else legal[0])
    return state


@pytest.mark.parametrize("rules", ["solved", "full"])
@pytest.mark.parametrize("scenario", ["alley", "swarm", *FIGHTS], ids=lambda each: getattr(each, "stem", each))
def test_an_episodes_short_cuts_end_where_plain_play_does(scenario, rules):
    bout = Bout.encounter(scenario, rules=rules)
    for side in Side:
        policies = {side: RANDOM.policy(bout.game), side.other: RANDOM.policy(bout.solved)}
        for seed in range(15):
            assert Episode(bout, Random(seed), policies).state == one_entry_at_a_time(bout.game, policies, Random(seed))
