"""Reading a formula's text. Nothing parses but what is built here, and its size is limited."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from dicelens.names import find, fold, unknown
from dicelens.rules.core.errors import RuleError
from dicelens.rules.games.custom.formula import COMPARISONS, LARGEST, Formula, Measure, Operation

KEYWORDS = ("and", "or", "not", "if", "else")
# Together these keep the parser's recursion, and that over the tree, within Python's stack.
_MOST_TOKENS = 400
_DEEPEST = 100

_TOKEN = re.compile(r"[^\W\d]\w*|\d[\w.]*|//|\*\*|&&|\|\||[=!<>]=|=[<>]|<>|\S")
_OF_A_POOL = ("count", "sum", "highest", "lowest", "matches")
_OF_NUMBERS = ("min", "max", "abs")
# How tightly each operator binds, loosest first.
_IF, _OR, _AND, _NOT, _COMPARE, _ADD, _MULTIPLY, _SIGN = range(8)
_BINDS = {"if": _IF, "or": _OR, "and": _AND, **dict.fromkeys(COMPARISONS, _COMPARE)}
_BINDS |= {"+": _ADD, "-": _ADD, "*": _MULTIPLY, "//": _MULTIPLY}
_MEANT = {"=": "==", "/": "//", "=>": ">=", "=<": "<=", "<>": "!=", "&&": "and", "||": "or"}
_MEANT |= {"&": "and", "|": "or", "!": "not", "\u2265": ">=", "\u2264": "<=", "\u2260": "!="}
_MEANT |= {"\u2212": "-", "\u2013": "-", "\u00d7": "*", "\u00f7": "//", "is": "=="}
_NO_POWERS = "There are no powers: write a * a."
_REMEDIES = {"%": "There is no remainder: write a - a // b * b.", "**": _NO_POWERS, "^": _NO_POWERS}


@dataclass(frozen=True, slots=True)
class Scope:
    """The names that a formula may use. `barred` are others of the game's, each with the reason."""

    numbers: Sequence[str]
    pools: Sequence[str]
    barred: Sequence[tuple[Sequence[str], str]] = ()


def parse_formula(text: str, scope: Scope, where: str) -> Formula:
    """A formula's tree, with each name in its own spelling. `where` names it in later errors."""
    parser = _Parser(text, scope, f'{where} ("{" ".join(text.split())[:80]}")')
    formula = parser.formula(_IF)
    parser.expect("")
    return formula


class _Parser:
    """Precedence climbing, with Python's order of operators."""

    def __init__(self, text: str, scope: Scope, where: str) -> None:
        tokens: list[str] = _TOKEN.findall(text)
        if len(tokens) > _MOST_TOKENS:
            raise RuleError(
                f"The formula has over {_MOST_TOKENS} parts. Give some a value of their own."
            )
        # The next token is last, and the end of the text is the empty one.
        self._tokens = ["", *(fold(t) if fold(t) in KEYWORDS else t for t in reversed(tokens))]
        self._scope, self._where, self._depth = scope, where, 0

    def formula(self, loosest: int) -> Formula:
        """As much as is joined by operators that bind at least so tightly."""
        self._depth += 1
        if self._depth > _DEEPEST:
            raise RuleError("The formula is nested too deeply. Give a part a value of its own.")
        formula = self._operand(loosest)
        while _BINDS.get(self._tokens[-1], -1) >= loosest:
            formula = self._joined(formula, self._tokens.pop())
        self._depth -= 1
        return formula

    def expect(self, token: str) -> None:
        """Pass over this token, which must be the next."""
        if not self._takes(token):
            raise self._unexpected(f'"{token}"' if token else "an operator, such as + or >=,")

    def _joined(self, left: Formula, op: str) -> Formula:
        right = self.formula(_BINDS[op] + 1)
        if op == "if":
            self.expect("else")
            return Operation("if", (right, left, self.formula(_IF)))
        if op in ("and", "or"):
            holds = Operation("!=", (right, 0))
            return Operation("if", (left, holds, 0) if op == "and" else (left, 1, holds))
        operands = [left, right]
        while _BINDS[op.split()[0]] == _COMPARE and self._tokens[-1] in COMPARISONS:
            op += f" {self._tokens.pop()}"
            operands.append(self.formula(_ADD))
        return Operation(op, tuple(operands), self._where)

    def _operand(self, loosest: int) -> Formula:
        token = self._tokens[-1]
        if loosest <= _NOT and self._takes("not"):
            return Operation("==", (self.formula(_NOT), 0))
        if self._takes("-") or self._takes("+"):
            return Operation(token, (0, self.formula(_SIGN)), self._where)
        if self._takes("("):
            inner = self.formula(_IF)
            self.expect(")")
            return inner
        if token[:1].isdigit():
            return _number(self._tokens.pop())
        if not token.isidentifier() or token in KEYWORDS:
            raise self._unexpected("a number or a name")
        self._tokens.pop()
        return self._call(token) if self._takes("(") else self._name(token)

    def _call(self, typed: str) -> Formula:
        if (name := find(typed, (*_OF_A_POOL, *_OF_NUMBERS))) is None:
            raise RuleError(unknown("function", typed, (*_OF_A_POOL, *_OF_NUMBERS)))
        if name in _OF_A_POOL:
            call: Formula = self._measure(name)
        else:
            operands = [self.formula(_IF)]
            while self._takes(","):
                operands.append(self.formula(_IF))
            if (name == "abs") != (len(operands) == 1):
                raise RuleError("abs takes one number, and min and max two or more: max(a, 0).")
            call = Operation(name, tuple(operands), self._where)
        self.expect(")")
        return call

    def _measure(self, name: str) -> Measure:
        typed, pools = self._tokens[-1], self._scope.pools
        if (pool := find(typed, pools)) is None:
            self._refuse_barred(typed)
            if not typed.isidentifier():
                example = f"{name}({next(iter(pools), 'pool')}{' >= 5' * (name == 'count')})"
                raise self._unexpected(f"a pool's name, as in {example},")
            raise RuleError(unknown("pool", typed, pools))
        self._tokens.pop()
        if name != "count" and self._tokens[-1] in COMPARISONS:
            raise RuleError(f"Only count takes a comparison. Write {name}({pool}), and test that.")
        if self._tokens[-1] in ("+", ",") and self._is_only_a_pool(self._tokens[-2]):
            raise RuleError(f"{name} takes one pool. Write {name}({pool}) for each on its own.")
        if name in ("highest", "lowest"):
            return Measure(name, pool, self.formula(_IF) if self._takes(",") else 1)
        if name != "count" or self._tokens[-1] not in COMPARISONS:
            return Measure(name, pool)
        sign, against = self._tokens.pop(), self.formula(_ADD)
        if self._takes("if"):
            against = self._joined(against, "if")
        if self._tokens[-1] in _BINDS:
            raise RuleError(
                f"count takes one comparison. Subtract two counts, as in count({pool} >= 2) - "
                f"count({pool} >= 5), or put its right side in brackets."
            )
        return Measure(sign, pool, against)

    def _is_only_a_pool(self, typed: str) -> bool:
        is_call = find(typed, (*_OF_A_POOL, *_OF_NUMBERS))
        return bool(find(typed, self._scope.pools)) and not (
            is_call or find(typed, self._scope.numbers)
        )

    def _name(self, typed: str) -> str:
        if (name := find(typed, self._scope.numbers)) is not None:
            return name
        if pool := find(typed, self._scope.pools):
            raise RuleError(
                f'"{pool}" is a pool, not a number. Write sum({pool}) or count({pool} >= 5).'
            )
        self._refuse_barred(typed)
        for name in self._scope.numbers:
            if not name.isidentifier() and fold(name).startswith(f"{fold(typed)} "):
                raise RuleError(f'In a formula, write "{name}" as {fold(name).replace(" ", "_")}.')
        raise RuleError(unknown("term or value", typed, self._scope.numbers))

    def _refuse_barred(self, typed: str) -> None:
        for names, reason in self._scope.barred:
            if name := find(typed, names):
                raise RuleError(f'"{name}" {reason}')

    def _takes(self, token: str) -> bool:
        if found := self._tokens[-1] == token:
            self._tokens.pop()
        return found

    def _unexpected(self, wanted: str) -> RuleError:
        token = self._tokens[-1]
        if not token:
            return RuleError(f"The formula ends where {wanted} should come. Finish it.")
        remedy = f'Did you mean "{_MEANT[token]}"?' if token in _MEANT else "Mend it."
        remedy = _REMEDIES.get(token, remedy)
        return RuleError(f'The formula has "{token[:40]}" where {wanted} should come. {remedy}')


def _number(token: str) -> int:
    if re.fullmatch(r"\d+[dD]\d+", token):
        raise RuleError(
            f'"{token[:40]}" is dice. Make them a pool, as in a = {{ dice = 2, sides = 6 }}, '
            "and write sum(a)."
        )
    if not re.fullmatch(r"[0-9]{1,16}", token) or int(token) > LARGEST:
        raise RuleError(f'"{token[:40]}" will not do. Give a whole number, up to {LARGEST:,}.')
    return int(token)
