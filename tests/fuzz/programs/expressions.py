"""Random Java expressions over the objects of Harness.java.

The grammar is a table of templates. `{int}` in one stands for a smaller expression of that kind.
"""

import random
import re
from typing import Dict, List

LITERALS = {
    "int": "0 1 2 3 5 7 8 10 16 31 32 33 100 255 (-1) (-7) 65536 0x7fffffff 0x80000000".split(),
    "long": "0L 1L 2L 7L 64L 1000L (-1L) (-9L) 0xffffffffL (1L<<40) (1L<<63) (-1L>>>1)".split(),
    "float": "0f (-0f) 1f 0.5f (-3.25f) 1e10f".split(),
    "double": "0.0 (-0.0) 1.0 2.0 0.1 (-7.5) 1e18 Double.NaN".split(),
    "boolean": ["(si > 0)"],
    "Node": ["shared", "new Node(1, null)"],
    "Shape": ["new Scale(2)"],
    "int[]": ["ints"],
    "String": ['"a"', '"BB"', '"\\u03bb"'],
    "Object": ["escaped"],
    "Integer": ["Integer.valueOf(i)", "Integer.valueOf(1000)"],
    "Long": ["Long.valueOf(l)"],
    "long[]": ["(new long[3])"],
}


def binary(kind: str, operators: str) -> List[str]:
    return [f"({{{kind}}} {operator} {{{kind}}})" for operator in operators.split()]


def comparisons(kind: str) -> List[str]:
    return [f"({{{kind}}} {{relation}} {{{kind}}})"]


def numeric(kind: str) -> List[str]:
    """What ints, longs, floats and doubles have in common."""
    templates = binary(kind, "+ + - *") + [
        "({boolean} ? {T} : {T})", "(-{T})", "Math.min({T}, {T})", "Math.max({T}, {T})",
        "Math.abs({T})", "((T) {int})", "((T) {long})", "((T) {double})", "((T) {float})",
        f"{kind}s[{{index}}]", f"{{Node}}.{kind[0]}"]
    return [template.replace("{T}", f"{{{kind}}}").replace("(T)", f"({kind})")
            for template in templates]


def integral(kind: str, box: str) -> List[str]:
    templates = binary(kind, "& | ^") + [
        "({T} << {int})", "({T} >> {int})", "({T} >>> {int})", "(~{T})", "({T} / {divisor})",
        "({T} % {divisor})", "({T} * {divisor})", "Math.floorMod({T}, 5)", "B.reverseBytes({T})",
        "Math.floorDiv({T}, {divisor})", "Math.floorMod({T}, {T} | 1)",
        "B.rotateLeft({T}, {int})", f"(({kind}) B.valueOf({{T}}))"]
    return numeric(kind) + [template.replace("{T}", f"{{{kind}}}").replace("B.", f"{box}.")
                            for template in templates]


TEMPLATES: Dict[str, List[str]] = {
    "int": integral("int", "Integer") + [
        "si", "((int) (byte) {int})", "((int) (short) {int})", "((int) (char) {int})",
        "(+bytes[{index}])", "(+shorts[{index}])", "(+chars[{index}])", "{int[]}[{index}]",
        "{int[]}[{index}]", "{int[]}.length", "(+{Node}.b)", "(+{Node}.s)", "(+{Node}.c)",
        "{Node}.v", "{Shape}.apply({int})", "adder({int}).applyAsInt({int})", "({boolean} ? 1 : 0)",
        "Long.compare({long}, {long})", "Double.compare({double}, {double})",
        "Integer.compareUnsigned({int}, {int})", "Long.bitCount({long})",
        "Integer.numberOfLeadingZeros({int})", "Long.numberOfTrailingZeros({long})",
        "Math.addExact({int}, 1)", "{String}.length()", "{String}.hashCode()",
        "{String}.compareTo({String})", "{String}.indexOf({String})",
        '(+({String} + "x").charAt({int} & 1))', "((int) INTS.getAndAdd(ints, {index}, {int}))",
        "Float.floatToIntBits({float})", "ints[{index}]++", "{Integer}.intValue()",
        "{Node}.apply({int})", "n.apply({int})"],
    "long": integral("long", "Long") + [
        "sl", "({int} & 0xffffffffL)", "Math.multiplyHigh({long}, {long})", "Math.round({double})",
        "{Shape}.weigh({long})", "bits({double})", "{Long}.longValue()", "{long[]}[0]",
        "n.weigh({long})"],
    "float": numeric("float") + binary("float", "/ %"),
    "double": numeric("double") + binary("double", "/") + [
        "sd", "({double} % 3.0)", "Math.sqrt({double})", "Math.floor({double})",
        "Math.rint({double})", "Math.signum({double})", "Math.fma({double}, {double}, {double})"],
    "boolean": 4 * comparisons("int") + comparisons("long") + comparisons("float")
    + comparisons("double") + binary("boolean", "&& || ^") + [
        "(!{boolean})", "(({int} & {int}) == 0)", "flags[{index}]", "{Node}.z", "({Node} == null)",
        "({Node} == {Node})", "({Object} instanceof Leaf)", "({Object} instanceof Shape)",
        "({Object} instanceof Object[])", "{String}.equals({Object})"],
    "Node": ["new Node({int}, {Node})", "new Node({int}, {Node})", "((Node) new Leaf({int}))",
             "nodes[{index}]", "({boolean} ? {Node} : {Node})", "new Node(0, {Node}).next",
             "{Node}.copy()", "({Object} instanceof Node ? shared : {Node})"],
    "Shape": ["((Shape) {Node})", "((Shape) new Scale({int}))", "((Shape) new Divide({divisor}))",
              "({boolean} ? (Shape) {Shape} : (Shape) {Shape})"],
    "int[]": ["grid[{index}]", "(new int[LENGTH])", "{int[]}.clone()",
              "java.util.Arrays.copyOf({int[]}, LENGTH)", "({boolean} ? {int[]} : {int[]})"],
    "String": ["TEXTS[({int} & 0xff) % 6]", '("" + {int})', "(TEXTS[{int} & 3] + {boolean})",
               "({boolean} ? {String} : {String})"],
    "Object": ["((Object) {Node})", "((Object) {Shape})", "((Object) {String})",
               "((Object) {int[]})", "((Object) {int})", "objects[{index}]"],
    "Integer": ["Integer.valueOf({int})", "Integer.valueOf({int} & 0xff)",
                "({boolean} ? {Integer} : {Integer})"],
    "Long": ["Long.valueOf({long})", "({boolean} ? {Long} : {Long})"],
    "long[]": ["(new long[] { {long}, 1, {int} })", "{long[]}.clone()",
               "({boolean} ? {long[]} : {long[]})"],
}

# These are mostly harmless, and now and then throw.
WORDS = {
    "relation": ["<", "<=", ">", ">=", "==", "!="],
    "index": ["({int} & 15)", "({int} & 15)", "(({int} >>> 1) % LENGTH)", "0", "3", "7",
              "{counter}", "{counter}", "{counter}", "({counter} + 1)", "(LENGTH - 1 - {counter})",
              "(({counter} + i) >> 1)", "({counter} + (i & 1))", "({counter} % LENGTH)",
              "({counter} & (ints.length - 1))", "Math.max({counter} - 1, 0)", "((int) l)"],
    "divisor": ["2", "3", "7", "8", "10", "641", "(-1)", "(-4)", "(-5)", "0x80000000",
                "({int} | 1)", "i"],
}


class Expressions:
    """Knows the variables that are in scope."""

    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.variables: Dict[str, List[str]] = {kind: [] for kind in TEMPLATES}
        self.counters: List[str] = []  # Of the enclosing loops. They are read but never assigned.
        self.share = chance.choice([0.1, 0.3, 1])
        self.favourites: Dict[int, List[str]] = {}

    def pick_from(self, table: List[str]) -> str:
        """A method uses only a share of each table, so that its few features meet often."""
        if id(table) not in self.favourites:
            size = max(2, int(len(table) * self.share))
            self.favourites[id(table)] = self.chance.sample(table, size)
        return self.chance.choice(self.favourites[id(table)])

    def fill(self, template: str, depth: int) -> str:
        return re.sub(r"\{([\w\[\]]+)\}", lambda hole: self.make(hole[1], depth), template)

    def make(self, kind: str, depth: int) -> str:
        pick = self.chance.choice
        if kind == "counter":
            return pick(self.counters or ["i"])
        if kind in WORDS:
            return self.fill(self.pick_from(WORDS[kind]), depth)
        stops = 0.1 if kind == "boolean" else 0.3 if kind.islower() and "[" not in kind else 0.7
        if depth > 0 and self.chance.random() > stops:
            return self.fill(self.pick_from(TEMPLATES[kind]), depth - 1)
        names = self.variables[kind] + (self.counters if kind == "int" else [])
        is_variable = names and self.chance.random() < (0.7 if kind.islower() else 0.9)
        return pick(names if is_variable else LITERALS[kind])
