"""Mobs, allies, melee, binding, spells, size and coils; and the house rules that few tables change."""

import pytest
from fights import FLEE, Table, effect, pay, strike, table

from grapplewise.rules import PASS, Move, Result, Side
from grapplewise.rules.bhakashal import Fighter
from grapplewise.rules.bhakashal.fight import Fight, Step, overrules
from grapplewise.rules.bhakashal.templates import MONSTERS

MELEE, USE, OVERBEAR = Move("melee"), Move("use", 0, detail="1"), Move("overbear")
SLEEP = {"name": "Sleep", "delay": 2, "spell": True, "wins": True}
POTION = {"name": "Might", "delay": 3, "str": 5}


def haul(by, at):
    return Move("haul", by, at)


def offered(fight):
    return {move.detail for move in fight.moves if move.verb == "effect"}


def test_the_first_four_of_a_mob_roll_and_the_group_bonus_is_theirs():
    fight = table(grapplers=[{}] * 7).overrule(overrules.set_hp, 2, 0).until(Step.CONTEST)
    assert fight.bonuses == {0: 10, 1: 14, 3: 14, 4: 14, 5: 14}


def test_four_outsiders_a_round_strike_a_held_target():
    fight = table(grapplers=[{}] * 10, holders=(1, 2, 3, 4))
    for who in (5, 6, 7, 8):
        assert fight.moves == [PASS, strike(who, 0)]
        fight.play(strike(who, 0), 1, PASS, 1)
    assert fight.step is Step.CONTEST  # the ninth and tenth have no room, and nor has a holder
    assert fight.play(1, 1, 1, 1, 1, PASS, PASS).moves == [PASS, strike(5, 0)]


def test_an_outsider_joins_only_while_a_place_is_free():
    fight = table(grapplers=[{}] * 6, holders=(1, 2, 3))
    assert fight.play(Move("rejoin", 4)).moves == [PASS, strike(5, 0)]


def test_four_at_most_strike_a_fleeing_target():
    fight = table(grapplers=[{}] * 6).contest(1, 1, 1, 1, 1).play(FLEE)
    for who in (1, 2, 3, 4):
        fight.play(strike(who, 0), 1, PASS, 1)
    assert fight.ending.result is Result.ESCAPED


def test_allies_act_first_in_file_order_and_count_for_no_bonus():
    fight = table({"weapon": "sword"}, allies=[{}, {}]).play(PASS)
    assert fight.fight.mover(fight.state) is Side.TARGET
    assert fight.moves == [PASS, strike(3, 1), strike(3, 2)]
    assert fight.play(PASS).moves == [PASS, strike(4, 1), strike(4, 2)]
    assert fight.play(PASS).step is Step.FREE_ATTACK
    assert fight.until(Step.CONTEST).bonuses == {0: 10, 1: 12, 2: 12}


def test_a_hauled_holder_is_outside_until_the_next_round():
    fight = table(allies=[{}], holders=(1, 2)).play(haul(3, 1), 13, pay(3, 2))
    assert (fight.state.holders, fight.hp[3]) == ((2,), 38)
    assert fight.moves == [PASS, strike(1, 0), strike(1, 3)]
    assert fight.play(PASS).contest(1, 1).play(PASS).moves[0] == Move("rejoin", 1)


def test_a_haul_short_of_a_critical_does_nothing():
    assert table(allies=[{}], holders=(1, 2)).play(haul(3, 1), 14, PASS).state.holders == (1, 2)


@pytest.mark.parametrize("rescue", [(haul(3, 1), 15), (strike(3, 1), 10, PASS, 3)], ids=["hauled", "downed"])
def test_losing_the_last_holder_to_an_ally_is_the_targets_win(rescue):
    fight = table(grapplers=[{"hp": 2}, {}], allies=[{}, {}], holders=(1,)).play(*rescue)
    assert "Ansa is pulled free." in fight.said
    assert fight.play(PASS).step is Step.ESCAPE  # the second ally still acts
    assert fight.play(FLEE).ending.result is Result.ESCAPED


def test_an_allys_losses_are_the_targets_sides_and_his_fall_ends_nothing():
    fight = table(grapplers=[{}] * 5, allies=[{"hp": 2}], encounter={"morale": 21}).play(PASS, PASS)
    assert fight.moves == [PASS, strike(5, 6)]  # an outsider can't reach a free target
    fight.play(strike(5, 6), 10, PASS, 3)
    assert (fight.step, fight.fight.health(fight.state, Side.TARGET)) == (Step.INITIATIVE, (40, 1))


def melee(*arguments, encounter=(), **keys):
    return table(*arguments, encounter={"melee": True, **dict(encounter)}, **keys).play(PASS, MELEE)


def test_a_melee_goes_by_each_fighters_initiative_and_ties_go_to_the_target():
    fight = melee(grapplers=[{}] * 3, hp_on_initiative=False).play(3, 3, 2, 4)
    assert "They strike in this order: Corm, Ansa, Brel, Dulo." in fight.said
    assert fight.moves == [PASS, strike(2, 0)]
    assert fight.play(PASS).moves == [PASS, strike(0, 1), strike(0, 2), strike(0, 3)]
    assert fight.play(PASS, PASS, PASS).moves == [PASS, FLEE]


def test_hp_buys_the_first_blow_in_a_melee():
    fight = melee(grapplers=[{}]).play(4, 2, pay(0, 2), PASS, PASS)
    assert (fight.moves, fight.hp) == ([PASS, strike(0, 1)], (38, 40))


def test_an_armed_target_has_no_free_attack_besides_his_blow_in_a_melee():
    assert melee({"weapon": "sword"}, [{"weapon": "axe"}]).step is Step.INITIATIVE


def test_the_longer_weapon_strikes_first_only_when_they_first_meet():
    fight = melee({"weapon": "dagger"}, [{"weapon": "spear"}], hp_on_initiative=False)
    assert fight.moves == [PASS, strike(1, 0)]
    assert fight.play(PASS, PASS, PASS, PASS, MELEE, 1, 6).moves == [PASS, strike(0, 1)]


def test_he_may_break_off_from_a_melee_under_simple_effects_with_no_blows_at_his_back():
    fight = melee(grapplers=[{}], effects="simple", hp_on_initiative=False).play(1, 2, PASS, PASS, FLEE)
    assert fight.ending.result is Result.ESCAPED


@pytest.mark.parametrize(("attack", "takes_effect"), [((1, PASS), True), ((10, PASS, 1), False)])
def test_a_blow_that_lands_first_spoils_a_spell_in_a_melee(attack, takes_effect):
    fight = melee(grapplers=[{}], encounter={"timed_actions": [SLEEP]}, hp_on_initiative=False)
    fight.play(USE, 1, 1, strike(1, 0), *attack)
    assert (fight.step is Step.OVER) == takes_effect


def test_a_spell_that_wins_ends_the_fight_unless_he_is_grabbed_first():
    def cast(*initiative):
        return table(encounter={"timed_actions": [SLEEP]}, hp_on_initiative=False).play(PASS, USE, *initiative)

    assert cast(1, 4, 4).ending == (Result.ESCAPED, "Sleep takes effect")
    grabbed = cast(6, 1, 1).play(1, 20, 20, PASS, PASS)
    assert grabbed.state.held and "Sleep is lost." in grabbed.said


def test_a_hold_kept_for_the_rounds_of_binding_ends_the_fight_and_a_break_starts_the_count_again():
    fight = table(grapplers=[{}], encounter={"secure": 2, "rounds": 9, "pursuits": 1})
    fight.contest(1, 20).contest(1, 20).contest(20, 1).play(FLEE).contest(1, 20).contest(1, 20)
    assert "bound if still held when round 6 ends" in str(fight.fight.status(fight.state, 0))
    assert fight.contest(1, 20).ending == (Result.HELD, "Ansa has been held long enough to be bound")
    assert fight.state.round == 6


@pytest.mark.parametrize("effects", ["simple", "full"])
def test_each_holders_coils_do_damage_at_the_end_of_every_round_in_the_hold(effects):
    fight = table(grapplers=[{"hold_damage": "2d4+1"}, {}, {"hold_damage": "1d6"}], effects=effects)
    assert fight.contest(1, 20, 1, 1).until(Step.COILS).play(5, 2).hp[0] == 32
    assert fight.contest(20, 1, 1, 1).step is Step.ESCAPE


@pytest.mark.parametrize(("size", "assumed"), [("tiny", -3), ("small", -1), ("large", 4), ("huge", 7)])
def test_a_size_gives_a_str_only_to_one_who_has_none_and_that_is_noted(size, assumed):
    setup = table({"size": size}, [{"size": size, "str": 1}]).fight.setup
    assert [one.str_mod for one in setup.fighters] == [assumed, 1]
    assert setup.notes == (f"Ansa: STR {assumed:+} is assumed from the size, {size}.".replace("-", "−"),)


@pytest.mark.parametrize("name", MONSTERS)
def test_a_stock_monster_grapples_by_nature(name):
    (monster,) = table(grapplers=[{"template": name}]).fight.setup.grapplers
    assert monster.proficient and monster.size in ("large", "huge")


def test_teeth_and_claws_are_neither_lost_nor_good_for_snatching():
    claws = {"weapon": {"name": "claws", "damage": "1d4", "natural": True}}
    robbing = {"jam", "disarm", "snatch_weapon"}
    assert not robbing & offered(table({"weapon": "sword"}, [claws]).play(PASS, strike(0, 1), 19))
    assert robbing & offered(table(claws, [{"weapon": "axe"}]).play(PASS, strike(0, 1), 19)) == {"jam", "disarm"}


def either(key, usual=True, other=False):
    """Run a test by the usual ruling, and by the house rule."""
    return pytest.mark.parametrize(
        ("rules", "usual"), [({}, True), ({key: other}, False)], ids=[str(usual), str(other)]
    )


def critical(target, key, **keys):
    return table(target, **keys).play(PASS, strike(0, 1), 19, effect(key), 1)


@either("sweep_leaves_prone")
def test_sweep_leaves_its_victim_prone(rules, usual):
    assert ("prone" in critical({"weapon": "quarterstaff"}, "sweep", **rules).conditions(1)) == usual


@either("knock_back_clears", "victim", "everyone")
def test_knock_back_clears_only_its_victim(rules, usual):
    fight = critical({"weapon": "sword"}, "knock_back", **rules).play(FLEE)
    assert fight.step is Step.OVER if not usual else fight.moves == [PASS, strike(2, 0)]


def test_knock_back_lasts_only_until_the_next_round_ends():
    fight = critical({"weapon": "sword"}, "knock_back").play(PASS).contest(1, 1, 1).play(PASS).contest(1, 1, 1)
    assert Table(fight.fight, fight.state).play(FLEE).moves == [PASS, strike(2, 0)]
    assert fight.play(PASS).contest(1, 1, 1).play(FLEE).moves == [PASS, strike(1, 0)]


@either("charge_needs", "own_charge", "any_charge")
def test_a_rider_who_stands_still_has_no_charge(rules, usual):
    fight = table({"weapon": "lance", "mounted": True}, **rules).play(PASS, strike(0, 1), 19)
    assert ("charge" in offered(fight)) == (not usual)


def test_a_rider_charges_as_he_closes_for_a_melee():
    fight = melee(grapplers=[{"weapon": "lance", "mounted": True}]).play(strike(1, 0), 19)
    assert fight.play(effect("charge"), 7).hp[0] == 26


@either("blind_stops_spells")
def test_a_blinded_target_cannot_cast_for_two_rounds(rules, usual):
    spell = {"name": "Shield", "spell": True, "ac": 2}
    fight = table(encounter={"timed_actions": [spell], "pursuits": 1, "rounds": 6}, **rules).play(PASS, PASS)
    fight.contest(1, 1, 1).play(FLEE, strike(1, 0), 19, effect("blind"), 1, PASS, PASS)
    for _ in range(2 if usual else 0):
        assert fight.step is Step.INITIATIVE
        fight.contest(1, 1, 1).play(PASS, PASS)
    assert USE in fight.moves


@either("second_weapon_strikes")
def test_a_disarmed_dual_wielder_strikes_with_his_other_weapon(rules, usual):
    fight = table({"weapon": "sword", "second_weapon": "dagger"}, holders=(1,), **rules)
    fight.play(strike(2, 0), 19, effect("disarm"), 1).contest(20, 1)
    assert fight.fight.words(fight.state, strike(0, 1)).endswith("dagger" if usual else "fist")


@either("second_rank_grapples", False, True)
def test_the_second_rank_strikes_and_does_not_grapple(rules, usual):
    fight = table(grapplers=[{}, {"weapon": "pole arm", "second_rank": True}], **rules).play(PASS)
    if usual:
        assert fight.moves == [PASS, strike(2, 0)]
    assert list(fight.until(Step.CONTEST).bonuses) == [0, 1, 2][: 3 - usual]


def test_the_second_rank_grapples_once_nobody_stands_in_front():
    fight = table(grapplers=[{}, {"weapon": "pole arm", "second_rank": True}]).overrule(overrules.set_hp, 1, 0)
    assert list(fight.until(Step.CONTEST).bonuses) == [0, 2]


@either("overbearing_dismounts")
def test_an_overborne_rider_is_dismounted(rules, usual):
    fight = table({"mounted": True}, **rules).contest(1, 20, 20).play(OVERBEAR)
    assert ("dismounted" in fight.conditions(0)) == usual


@either("free_action", "any", "blow")
def test_the_free_action_after_an_escape_may_be_a_potion(rules, usual):
    fight = table(encounter={"timed_actions": [POTION]}, **rules).contest(20, 1, 1)
    assert (USE in fight.moves) == usual
    if usual:
        assert fight.play(USE).until(Step.CONTEST).bonuses[0] == 15


@either("hp_lowers_delay", False, True)
def test_hp_lowers_the_die_and_never_a_potions_delay(rules, usual):
    fight = table(encounter={"timed_actions": [POTION]}, **rules).play(PASS, USE, 3, 1, 1, pay(0, 2))
    assert (fight.step is Step.RACE and Move("pay", 0) in fight.moves) == (not usual)


@either("recount_group_bonus")
def test_a_grappler_who_joins_between_the_dice_raises_the_earlier_scores(rules, usual):
    fight = table(**rules).until(Step.CONTEST).play(5, 5)
    joined = Table(*overrules.add_fighter(fight.fight, fight.state, Fighter("Zed", 9, level=10))).play(5, 5)
    assert joined.scores == (15, 17 + usual, 18, 18)


def test_a_grappler_who_joins_moves_the_allies_up_with_all_that_is_theirs():
    fight = table(allies=[{"weapon": "sword"}]).overrule(overrules.set_bonus, 3, "attack", 3).play(PASS, strike(3, 1))
    joined = Table(*overrules.add_fighter(fight.fight, fight.state, Fighter("Zed", 9)))
    assert (joined.hp, joined.roll.who, joined.roll.bonus) == ((40, 40, 40, 9, 40), 4, 13)


def test_a_fighter_brings_his_conditions_and_comes_back_to_his_own_number():
    fight = table(allies=[{}]).overrule(overrules.set_bonus, 3, "save", -2)
    carried, ally = overrules.lasting(fight.state, 3), fight.fight.setup.allies[0]
    fight.overrule(overrules.remove_fighter, 3)
    grown, state = overrules.add_fighter(fight.fight, fight.state, ally, ally=True, conditions=carried)
    assert str(grown.status(state, 3)) == f"{ally.name}: 40/40 HP, ally, −2 on save rolls"


def test_a_general_action_is_the_same_move_by_the_same_seat_in_every_fight():
    small, large = (Fight(table(grapplers=[{}] * count, allies=[{}]).fight.setup, general=True) for count in (1, 9))
    assert len(small.actions) == len(set(large.actions))
    assert small.actions.index(haul(2, 1)) == large.actions.index(haul(10, 1))
    assert len(small.features(small.start())) == len(large.features(large.start()))
