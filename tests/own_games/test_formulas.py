"""Formulas and their odds, against Python's own arithmetic, every throw, and icepool."""

import random
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import product

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicelens.rules.core.errors import NoOdds, RuleError
from dicelens.rules.games.custom.distribution import Handful, distribution
from dicelens.rules.games.custom.formula import evaluate
from dicelens.rules.games.custom.formula_parser import Scope, parse_formula
from tests.own_games.formulas import by_hand, formula

POOLS = {"a": [6, 5, 5, 1], "b": [2], "none": []}


def parsed(text):
    return parse_formula(text, Scope(["t", "v"], [*POOLS, "c"]), "the formula")


def chances(text, **pools):
    handfuls = {name: Handful(n, range(1, sides + 1)) for name, (n, sides) in pools.items()}
    return distribution(parsed(text), {}, handfuls)


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("1 + 2 * 3 - 4", 3),
        ("10 - 3 - 2", 5),
        ("-7 // 2", -4),
        ("2 * -t", 6),
        ("not 1 == 2", 1),
        ("1 or 0 and 0", 1),
        ("5 and 7", 1),
        ("1 < 2 < 2", 0),
        ("1 if 0 else 2 if t else 3", 2),
        ("0 if count(none) == 0 else 1 // count(none)", 0),
        ("count(none) and 1 // count(none)", 0),
        ("COUNT( A>=highest(b)+3 )", 3),
        ("count(a >= 6 if t < 0 else 1)", 1),
        ("highest(a, 2) * 100 + lowest(a, 9)", 1117),
        ("highest(none) + lowest(none, 2) + matches(none) + sum(none)", 0),
        ("matches(a) + abs(t) + min(4, 9) + max(1, 2, 3)", 12),
    ],
)
def test_a_formula_means_what_the_manual_says(text, number):
    assert evaluate(parsed(text), {"t": -3}, POOLS) == number


@pytest.mark.parametrize("seed", range(240))
def test_random_formulas_agree_with_every_throw(seed, monkeypatch):
    if seed >= 120:  # as large pools are worked out
        monkeypatch.setattr("dicelens.rules.games.custom.distribution.MOST_HANDFULS", 0)
    rng = random.Random(seed)
    sizes = {"a": (rng.randint(0, 3), 4), "b": (rng.randint(1, 2), rng.choice([2, 3, 5]))}
    value, value_python = formula(rng, [*sizes], ["t"], depth=2)
    text, python = formula(rng, [*sizes], ["t", "v", "v"])
    tree, counts = parsed(text), Counter()
    for a, b in product(*(product(range(1, s + 1), repeat=n) for n, s in sizes.values())):
        v = by_hand(value_python, a=a, b=b, t=2)
        number = by_hand(python, a=a, b=b, t=2, v=v)
        assert evaluate(tree, {"t": 2, "v": v}, {"a": a, "b": b}) == number, text
        counts[number] += 1
    pools = {name: Handful(n, range(1, sides + 1)) for name, (n, sides) in sizes.items()}
    found = distribution(tree, {"t": 2, "v": parsed(value)}, pools)
    assert found == {n: Fraction(count, counts.total()) for n, count in counts.items()}, text


def _of(die):
    return {n: die.probability(n) for n in die.outcomes() if die.quantity(n)}


@pytest.mark.parametrize("seed", range(12))
def test_random_formulas_of_larger_pools_agree_with_icepool(seed):
    rng = random.Random(seed)
    text, python = formula(rng, ["a", "b"], [], depth=2)
    a, b = icepool.d6.pool(5).expand(), icepool.d4.pool(4).expand()
    expected = icepool.map(lambda a, b: by_hand(python, a=a, b=b), a, b, star=False)
    assert chances(text, a=(5, 6), b=(4, 4)) == _of(expected), text


def test_three_pools_of_ten_agree_with_icepool():
    ten, hits = icepool.d6.pool(10), 10 @ icepool.d6.map(lambda face: int(face >= 5))
    expected = hits * ten.largest_count() - ten.highest(3).sum()
    text = "count(a >= 5) * matches(b) - highest(c, 3)"
    assert chances(text, a=(10, 6), b=(10, 6), c=(10, 6)) == _of(expected)


def test_large_pools_that_are_measured_against_their_own_or_each_others_dice():
    lone_highest = Fraction(sum(6 * (top - 1) ** 5 for top in range(1, 21)), 20**6)
    assert chances("count(a == highest(a))", a=(6, 20))[1] == lone_highest
    best = icepool.d10.highest(10)
    text = "(count(a > highest(b)) > 0) - (count(b > highest(a)) > 0)"
    assert chances(text, a=(10, 10), b=(10, 10)) == _of((best - best).sign())


def test_odds_name_a_formula_that_fails_on_some_throws():
    with pytest.raises(NoOdds, match=r'the formula \("6 // count\(a == 6\)"\) divides by zero'):
        chances("6 // count(a == 6)", a=(2, 6))


def test_odds_past_the_limit_are_refused():
    with pytest.raises(NoOdds, match="can still be rolled"):
        chances("count(a > sum(a) // count(a))", a=(1000, 20))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("__import__('os').system('true')", 'no function "__import__"'),
        ("t.real", 'has "."'),
        ("9 ** 9 ** 9", 'has "**"'),
        ("[t for t in a]", 'has "["'),
        ("lambda: 1", 'no term or value "lambda"'),
        ("(" * 150 + "1" + ")" * 150, "nested too deeply"),
        ("-" * 300 + "1", "nested too deeply"),
        ("+".join("1" * 500), "over 400 parts"),
        ("9" * 5000, "Give a whole number"),
        ("1.5", "Give a whole number"),
        ("2d6 + 1", "Make them a pool"),
        ("t = 1", 'Did you mean "=="?'),
        ("sum(a) / 2", 'Did you mean "//"?'),
        ("cuont(a)", 'Did you mean "count"?'),
        ("a >= 5", '"a" is a pool'),
        ("count(a >= 2 and a <= 4)", "one comparison"),
        ("count(5 <= a)", "as in count(a >= 5)"),
        ("sum(a >= 5)", "Only count takes a comparison"),
        ("sum(a + b)", "takes one pool"),
        ("highest(a, b)", "takes one pool"),
        ("t % 2", "a - a // b * b"),
        ("t ^ 2", "a * a"),
        ("max(1)", "two or more"),
        ("1 if t", '"else" should come'),
        ("", "ends where"),
    ],
)
def test_anything_else_is_refused_with_its_cause(text, words):
    with pytest.raises(RuleError) as refusal:
        parsed(text)
    assert words in str(refusal.value)


_PARTS = "t a b none count( sum( highest( matches( min( abs( ( ) ) , + - * // >= == < if else and"
_SOUP = st.lists(st.sampled_from([*_PARTS.split(), "or", "not", "0", "2", "9" * 15, "²", "٣"]))


@settings(max_examples=200)
@given(st.one_of(st.text(), _SOUP.map(" ".join)))
def test_any_text_gives_a_number_or_our_error(text):
    with suppress(RuleError):
        assert type(evaluate(parsed(text), {"t": 3, "v": 0}, POOLS)) is int


def test_a_damaged_formula_gives_odds_or_our_error():
    rng, priced = random.Random(0), 0
    for _ in range(600):
        letters = list(formula(rng, ["a", "b"], ["7"])[0])
        letters[rng.randrange(len(letters))] = rng.choice(["", "0", "-", "//0", ",", "(", "9" * 14])
        with suppress(RuleError):
            assert sum(chances("".join(letters), a=(2, 4), b=(1, 3)).values()) == 1
            priced += 1
    assert 0 < priced < 600  # the damage reaches both the parser and the odds
