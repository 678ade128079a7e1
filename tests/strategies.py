"""Random small contests under every switch, for property tests."""

from hypothesis import strategies as st
from support import bidding, scenario

from grapplewise.rules.bhakashal import Contest
from grapplewise.rules.bhakashal.bidding import NO_ROLL
from grapplewise.solver import solved_game

MOTIVE = st.fixed_dictionaries(
    {
        "stake": st.sampled_from([0, 1, 2.5, 3, 6, 12]),
        "standoff": st.sampled_from([0, 0.25, 0.5, 1]),
        "wound": st.sampled_from([0, 2]),
        "spite": st.sampled_from([0, 0, 0.5, 1, 1.5, -0.5]),
        "floor": st.sampled_from([1, 1, 2, "half"]),
    }
)
HOUSE_RULES = st.fixed_dictionaries(
    {
        "bidding": st.sampled_from(["open", "open", "single"]),
        "tie": st.sampled_from(["standoff", "target", "grapplers"]),
        "no_critical_while_held": st.sampled_from(["hold", "release"]),
        "one_critical_each": st.sampled_from(["higher", "held_target"]),
        "hp_cap": st.sampled_from(["none", "none", "none", 0, 1, 2]),
        "critical": st.sampled_from([25, 25, 20]),
    }
)


@st.composite
def scenarios(draw, most_hp=(7, 5, 3, 3)):
    """`most_hp` is by the number of grapplers, to keep the plain search quick."""
    count = draw(st.integers(1, len(most_hp)))

    def fighter():
        hp = draw(st.integers(1, most_hp[count - 1]))
        return {"hp": hp, "max_hp": hp + draw(st.integers(0, 3)), "level": draw(st.integers(0, 6))}

    motives = {"target": draw(MOTIVE), "grapplers": draw(MOTIVE)}
    return scenario(fighter(), [fighter() for _ in range(count)], motives=motives, house_rules=draw(HOUSE_RULES))


@st.composite
def positions(draw, **sizes):
    """A scenario, its solved game and a position in the bidding."""
    found = draw(scenarios(**sizes))
    rules, count = found.setup.house_rules, len(found.setup.grapplers)
    scores = [rules.critical + draw(st.integers(-3, 4))]
    scores += [rules.critical + draw(st.integers(-3, 2)) for _ in range(count)]
    if count > 1 and draw(st.integers(0, 7)) == 7:
        scores[draw(st.integers(1, count))] = NO_ROLL
    spent = [draw(st.integers(0, 1)) if rules.hp_cap != 0 and score != NO_ROLL else 0 for score in scores]
    turn = {draw(st.sampled_from(["opens", "answers"])): draw(st.sampled_from(["target", "grapplers"]))}
    root = bidding(found.setup, scores, held=draw(st.booleans()), spent=spent, **turn)
    return found, solved_game(Contest(found.setup), found.motives), root


def every_turn(game, state):
    """Each position that the side to move can reach in one turn, with the moves of one way there."""
    found, frontier = {state: []}, [state]
    for here in frontier:
        for move in game.moves(here)[1:]:
            if (there := game.after(here, move)) not in found:
                found[there] = [*found[here], move]
                frontier.append(there)
    return found
