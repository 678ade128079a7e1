import pytest

ROLL = ("advise", "alley", "--rolls", "19,19,18,5", "--opens", "target")
USUAL = {"retreats": True, "hurt": 1}


def test_the_answer_is_an_instruction_a_reason_and_what_is_assumed(cli):
    instruction, why, assumes = cli(*ROLL, "--rolls", "19,5,5,5").out.splitlines()
    assert instruction == "==> Byam spends nothing: one critical beats none."
    assert why == "Why: Byam is winning as it stands."
    for words in ("Byam is determined", "hired", "round 1 of 4", "30 against 12, 11 and 13", "typical", "An estimate."):
        assert words in assumes


def test_a_held_target_needs_no_opener_and_hp_may_be_a_range(cli):
    ask = ("advise", "alley", "--scores", "26,26,24,13", "--json")
    held = cli(*ask, "--held", "--hp", "2-14,8,5,12").json
    assert (held["side"], held["ranges"]["fighters"]) == ("grapplers", [0])
    assert [guess["hp"] for guess in held["ranges"]["guesses"]] == [[hp] for hp in range(2, 15)]
    assert cli(*ask, "--held", "--hp", "7-7,8,5,12").json["p"] == cli(*ask, "--held", "--hp", "7,8,5,12").json["p"]
    assert cli(*ask, "--set", "encounter.start=held").json["turn"] == cli(*ask, "--held").json["turn"]


def test_why_shows_the_working(cli):
    status, out, _ = cli(*ROLL, "--contest", "--why")
    assert status == 0
    for words in ("19 + 11 = 30", "18 + 6 = 24", "Byam leads", "==> Byam spends nothing", "determined", "hired"):
        assert words in out


def test_advise_json(cli):
    answer = cli(*ROLL, "--contest", "--json").json
    assert (answer["result"], answer["exact"]) == ("escaped", True)
    assert answer["value"] == {"target": 6, "grapplers": 0}
    assert answer["hp_spent"] == {"target": 0, "grapplers": 0}
    assert answer["seconds"] > 0


def test_odds(cli):
    answer = cli("odds", "alley", "--opens", "TARGET", "--json").json
    assert answer["p"] == pytest.approx({"held": 0.268, "standoff": 0.2907, "escaped": 0.4413})
    assert answer["bonuses"] == [11, 7, 6, 8]
    row = next(line for line in cli("odds", "alley", "--opens", "target").out.splitlines() if "Byam escapes" in line)
    others = answer["p_no_spend"], answer["wont_quit"]["p"]
    assert row.split()[-3:] == ["44.1%", *(f"{p['escaped']:.1%}" for p in others)]


def test_odds_too_large_to_sweep_say_so(cli):
    out = cli("odds", "alley", "--set", "grapplers.max_hp=90", "--set", "grapplers.hp=90").out
    assert "An ESTIMATE" in out
    assert "(95%)" in out


def test_flags_change_motives_and_rules(cli):
    flags = ("--grapplers-motive", "desperate,stake=9.5", "--target-motive", "floor=half", "--rule", "HP_CAP=3")
    answer = cli(*ROLL, *flags, "--against", "never", "--json").json
    assert answer["motives"]["grapplers"] == {
        "stake": 9.5,
        "standoff": 0.5,
        "wound": 2,
        "spite": 0,
        "floor": 1,
        **USUAL,
    }
    assert answer["motives"]["target"] == {
        "stake": 6,
        "standoff": 0.5,
        "wound": 2,
        "spite": 0,
        "floor": "half",
        **USUAL,
    }
    assert (answer["house_rules"]["hp_cap"], answer["against"]) == (3, "never")


def test_names_stay_as_typed(cli):
    out = cli(*ROLL, "--set", "target.name=d'Arc [red]<b>").out
    assert "==> d'Arc [red]<b> spends" in out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("advise alley --rolls 19,81,18,5 --opens target", ["--rolls", "Myk", "81", "1 to 20"]),
        ("advise alley --rolls 19,19,18 --opens target", ["--rolls", "3 given for 4 fighters"]),
        ("advise alley --rolls 19,x,18,5 --opens target", ["'x' is not a whole number"]),
        ("advise alley --rolls 19,,18,5 --opens target", ["not a whole number"]),
        ("advise alley --rolls 19,-,-,- --opens target", ["at least one grappler"]),
        ("advise alley --opens target", ["--rolls", "--scores"]),
        ("advise alley --rolls 1,1,1,1 --scores 1,1,1,1 --opens target", ["not both"]),
        ("advise alley --rolls 1,1,1,1", ["--opens", "--answers"]),
        ("advise alley --rolls 1,1,1,1 --opens taget", ["--opens", "Did you mean 'target'"]),
        ("advise alley --rolls 1,1,1,1 --opens target --hp 13,8,5,12", ["--hp", "Byam", "above the maximum of 12"]),
        ("advise alley --rolls 1,1,1,1 --opens target --hp 12,0,5,12", ["Myk has 0 HP"]),
        ("advise alley --rolls 1,1,1,1 --opens target --spent 3,0,0,0 --rule hp_cap=2", ["--spent", "hp_cap"]),
        ("advise alley --rolls 1,1,1,1 --opens target --against allin", ["--against", "Did you mean 'all-in'"]),
        ("advise alley --rolls 1,1,1,1 --opens target --contest --round 2", ["--round", "--contest"]),
        ("advise alley --rolls 1,1,1,1 --opens target --exact", ["effects=simple", "--contest"]),
        ("advise alley --rolls 1,1,1,1 --held --held-for 9", ["--held-for", "1 to 4"]),
        ("advise alley --scores 1,1,1,1 --held --hp 9-3,8,5,12", ["Byam", "low to high"]),
        ("advise alley --scores 1,1,1,1 --held --hp 12,3-8,5,12", ["Myk", "knows its HP"]),
        ("advise alley --rolls 1,1,1,1 --held --hp 3-9,8,5,12", ["Byam's bonus", "--scores"]),
        ("advise swarm --rolls 1,1 --opens target", ["only the bhakashal system"]),
        ("odds aley", ["aley", "Did you mean 'alley'"]),
        ("odds alley --rule biding=single", ["--rule", "Did you mean 'bidding'"]),
        ("odds alley --rule bidding=singel", ["bidding", "Did you mean 'single'"]),
        ("odds alley --rule bidding", ["KEY=VALUE"]),
        ("odds alley --rule hp_cap=lots", ["hp_cap", "whole number"]),
        ("odds alley --target-motive desparate", ["--target-motive", "Did you mean 'desperate'"]),
        ("odds alley --target-motive stake=nan", ["stake", "nan"]),
        ("odds alley --set grapplers.9.hp=3", ["--set", "'9'"]),
        ("advice alley", ["Did you mean 'advise'"]),
    ],
)
def test_bad_input_gets_status_2_and_one_message(cli, arguments, words):
    status, out, err = cli(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    for word in words:
        assert word in err
