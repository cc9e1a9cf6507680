"""Turns a seed into a Java program: a subclass of Harness whose methods call earlier ones."""

import random
import re
from typing import List, Tuple

from expressions import Expressions

METHODS = 6
PARAMETERS = {"int": "i", "long": "l", "double": "d", "int[]": "a", "Node": "n", "Shape": "s"}
LOCAL_KINDS = "int int int int long long float double boolean Node Node int[] String Object".split()
MAX_COST = 400  # Of one call, in statements run.

SIMPLE = [
    "mix({int});", "mix({long});", "mix(bits({double}));", "si = {int};", "sl += {long};",
    "sd = {double};", "{int[]}[{index}] = {int};", "{int[]}[{index}] += {int};",
    "bytes[{index}] += {int};", "shorts[{index}] = (short) {int};", "chars[{index}] ^= {int};",
    "flags[{index}] = {boolean};", "longs[{index}] = {long};", "floats[{index}] = {float};",
    "doubles[{index}] += {double};", "nodes[{index}] = {Node};", "objects[{index}] = {Object};",
    "{Node}.i = {int};", "{Node}.i += {int};", "{Node}.l ^= {long};", "{Node}.b += {int};",
    "{Node}.s = (short) {int};", "{Node}.c--;", "{Node}.z = {boolean};", "{Node}.f = {float};",
    "{Node}.d = {double};", "{Node}.v = {int};", "{Node}.next = {Node};",
    "if ({rare}) escaped = {Object};", "if ({rare}) shared = {Node};",
    "if ({rare}) throw new Failure({int});", "if ({rare}) return {long};",
    "if ({rare}) mix(((Leaf) {Object}).i);", "if ({rare}) mix({Node}.next.i);",
    "if ({rare}) ((Object[]) nodes)[{index}] = {Object};", "if ({rare}) mix({int[]}[{int}]);",
    "System.arraycopy({int[]}, {int} & 7, {int[]}, {int} & 7, {int} & 15);",
    "System.arraycopy(nodes, {int} & 7, objects, {int} & 7, {int} & 15);",
    "java.util.Arrays.fill({int[]}, {int} & 3, 5, {int});",
    "mix(new int[] { {int}, {int}, {int}, 4 }[{int} & 3]);",
]
# Each is safe only because of its own test. `X` is an int, `N` a Node, `O` an Object, `A` an array.
GUARDED = [
    "if (X >= 0 && X < A.length) mix(A[X]);", "if (X > 0 && X <= A.length) A[X - 1] = {int};",
    "if (A != null && A.length > 30) mix(A[30]);", "if (X >= 0 && X < 12) mix(ints[2 * X + 1]);",
    "if (X > -3 && X < 9) { int[] t = new int[12]; t[X + 2] = X; mix(t[3]); }",
    "if (X != 0) mix({long} / X);", "if (X > 3) mix({int} % (X - 3));", "if (N != null) mix(N.l);",
    "if (N.next != null) N.next.i++;", "if (O instanceof Leaf) mix(((Leaf) O).l);",
    "if (O instanceof int[]) mix(((int[]) O).length);", "if (X + 1 > X) mix(1); else mix(X);",
    "if (O != null && O.getClass() == Scale.class) mix(((Scale) O).factor());",
    "if (X < 0) mix(X / 4 + X % 8 + (X >>> 28)); else mix((byte) X + Math.abs(X) / 3);",
    "mix(A[{counter} + X - i]);", "A[{counter}] = A[Math.max({counter} - 1, 0)] + X;",
]
RARE = ["i > 1000", "l < 0", "i == 7 && {boolean}", "({int} & 31) == 9", "d != d"]

# `K` is the counter. Each has about as many trips as its number says, or is cut short.
LOOPS = [
    (3, "for (int K = 0; K < 3; K++)"),
    (8, "for (int K = {int} & 7; K < 8; K++)"),
    (20, "for (int K = 0; K < a.length - 1; K++)"),
    (20, "for (int K = 0, endK = Math.min(i, 40); K < endK; K++)"),
    (20, "for (int K = 1; K <= 22; K++)"),
    (20, "for (int K = LENGTH - 2; K >= 0; K--)"),
    (8, "for (int K = 0, endK = {int} % 23; K < endK; K += 3)"),
    (8, "for (int K = {int} % 23; K > 0; K -= 2)"),
    (5, "for (int K = 1; K < 20; K *= 2)"),
    (5, "for (int K = i; K - i < 5 && K >= i; K++)"),
    (5, "for (int K = i, endK = i + 2; K < endK; K++)"),
    (20, "for (int K = 0; K != i && K < 30; K++)"),
    (20, "for (int K = i % 30; --K >= 0; )"),
    (20, "for (int K = 0; K++ < 20; )"),
    (10, "for (int K = 0, stepK = 1 + (i & 3); K < ints.length - 2; K += stepK)"),
    (3, "for (int K = i, endK = Math.min(i + 2, 0x7ffffffe); K <= endK && K >= i; K++)"),
    (3, "for (int K : new int[] { 1, 9, {int} & 15 })"),
]
# `E` is a number of any type, and `T` a running total.
KERNEL_LOOPS = ["for (int K = 1; K < 39; K++)", "for (int K = 1; K < a.length - 1; K++)",
                "for (int K = 38; K > 0; K--)", "for (int K = i & 7; K < 37; K++)",
                "for (int K = 1; K <= 30 + i % 9; K++)"]
KERNEL_EFFECTS = ["T += E;", "T ^= (int) E;", "T = Math.max(T, (long) E);", "if (E > 9) T++;",
                  "a[K] = (int) E;", "ints[K + 1] += E;", "bytes[K] = (byte) E;", "longs[K] += E;",
                  "chars[K - 1] = (char) E;", "doubles[K] = E;", "floats[K] += E;"]
KERNEL_VALUES = ["K", "i", "l", "d", "3", "a[K]", "a[K - 1]", "ints[K]", "bytes[K + 1]", "chars[K]",
                 "shorts[K]", "longs[K]", "floats[K]", "doubles[K - 1]"]
KERNEL_OPERATIONS = ["(E + E)", "(E - E)", "(E * E)", "(E / 3)", "(E / i)", "((int) E % 5)",
                     "((int) E << (int) E)", "((long) E >>> (int) E)", "((int) E & (int) E)",
                     "(E < E ? E : E)", "Math.min(E, E)", "Math.abs(E)", "((byte) E)",
                     "((float) E)", "((long) E)"]
CAUGHT = ["RuntimeException", "RuntimeException", "Failure", "NullPointerException",
          "ArithmeticException | IndexOutOfBoundsException"]


class MethodWriter(Expressions):
    def __init__(self, chance: random.Random, callee_costs: List[int]) -> None:
        super().__init__(chance)
        self.callee_costs = callee_costs
        self.cost = 0
        self.trips = 1  # How often the statement being written runs in one call.
        self.names = 0
        self.locals: List[Tuple[str, str]] = []  # Those that may be assigned, with their kinds.
        for kind, name in PARAMETERS.items():
            self.variables[kind].append(name)

    def make(self, kind: str, depth: int) -> str:
        if kind == "rare":
            return self.fill(self.chance.choice(RARE), 1)
        return super().make(kind, depth)

    def code(self, template: str) -> str:
        return self.fill(template, self.chance.randint(1, 3))

    def new_name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def block(self, depth: int, statements: int = 0, declarations: int = 0) -> List[str]:
        """Ends by hashing most of its variables, which keeps them alive."""
        outer = len(self.locals)
        lines = []
        for _ in range(declarations or self.chance.randint(0, 1)):
            lines += self.declaration()
        for _ in range(statements or self.chance.randint(1, 3)):
            lines += self.statement(depth)
        for kind, name in self.locals[outer:]:
            self.variables[kind].remove(name)
            value = {"int": "@", "long": "@", "float": "bits(@)", "double": "bits(@)",
                     "boolean": "@ ? 1 : 0", "Node": "@.i + @.l + @.b"}.get(kind)
            if value and self.chance.random() < 0.8:
                lines.append(f"mix({value.replace('@', name)});")
        del self.locals[outer:]
        return ["  " + line for line in lines]

    def statement(self, depth: int) -> List[str]:
        self.cost += self.trips
        if depth > 0 and self.cost < MAX_COST and self.chance.random() < 0.5:
            return self.chance.choice([self.choice, self.choice, self.loop, self.loop, self.loop,
                                       self.switch, self.handler, self.lock])(depth - 1)
        return self.chance.choice([self.assignment] * 4 + [self.simple] * 4
                                  + [self.guarded] * 3 + [self.call, self.jump, self.kernel])()

    def declaration(self) -> List[str]:
        kind, name = self.chance.choice(LOCAL_KINDS), self.new_name("v")
        is_fresh = kind == "Node" and self.chance.random() < 0.7
        value = self.code("new Node({int}, {Node})" if is_fresh else f"{{{kind}}}")
        self.variables[kind].append(name)
        self.locals.append((kind, name))
        return [f"{kind} {name} = {value};"]

    def simple(self) -> List[str]:
        return [self.code(self.pick_from(SIMPLE))]

    def guarded(self) -> List[str]:
        values = {letter: self.make(kind, self.chance.randint(0, 1)) for letter, kind in
                  [("X", "int"), ("N", "Node"), ("O", "Object"), ("A", "int[]")]}
        words = re.split(r"\b([XNOA])\b", self.code(self.pick_from(GUARDED)))
        return ["".join(values.get(word, word) for word in words)]

    def kernel(self) -> List[str]:
        """A loop of arithmetic on primitive arrays alone, which can be vectorised."""
        if self.trips > 8:
            return self.simple()
        self.cost += 30 * self.trips
        pick = self.chance.choice

        def value(depth: int) -> str:
            if depth == 0:
                return pick(KERNEL_VALUES)
            return "".join(value(self.chance.randrange(depth)) if part == "E" else part
                           for part in re.split("(E)", pick(KERNEL_OPERATIONS)))

        body = [pick(KERNEL_EFFECTS).replace("E", value(2)) for _ in range(pick([1, 1, 2]))]
        counter, total = self.new_name("k"), self.new_name("t")
        text = f"{{ long T = l; {pick(KERNEL_LOOPS)} {{ {' '.join(body)} }} mix(T); }}"
        return [re.sub(r"\bT\b", total, text.replace("K", counter))]

    def assignment(self) -> List[str]:
        kind, name = self.chance.choice(self.locals)
        operators = {"int": "= += ^= -=", "long": "= += *=", "double": "= +="}.get(kind, "=")
        return [self.code(f"{name} {self.chance.choice(operators.split())} {{{kind}}};")]

    def call(self) -> List[str]:
        affordable = [index for index, cost in enumerate(self.callee_costs)
                      if cost * self.trips < MAX_COST]
        if not affordable:
            return self.simple()
        callee = self.chance.choice(affordable)
        self.cost += self.callee_costs[callee] * self.trips
        return [self.code(f"mix(m{callee}({{index}}, l, {{double}}, {{int[]}}, {{Node}}, s));")]

    def jump(self) -> List[str]:
        if not self.counters:
            return self.assignment()
        pick = self.chance.choice
        return [self.code(f"if ({pick(['{rare}', '{boolean}'])}) {pick(['break', 'continue'])} "
                          f"loop_{pick(self.counters)};")]

    def choice(self, depth: int) -> List[str]:
        lines = [self.code(f"if ({self.chance.choice(['{rare}', '{boolean}', '{boolean}'])}) {{")]
        lines += self.block(depth)
        if self.chance.random() < 0.5:
            lines += ["} else {"] + self.block(depth)
        return lines + ["}"]

    def loop(self, depth: int) -> List[str]:
        trips, header = self.chance.choice(LOOPS)
        if self.trips * trips > MAX_COST // 2:
            return self.simple()
        counter = self.new_name("k")
        lines = [f"loop_{counter}: {self.code(header.replace('K', counter))} {{"]
        self.trips *= trips
        self.counters.append(counter)
        lines += self.block(depth)
        self.counters.pop()
        self.trips //= trips
        return lines + ["}"]

    def switch(self, depth: int) -> List[str]:
        selector, keys = self.chance.choice([
            ("{int} & 7", range(8)), ("{int}", [-2**31, -1, 0, 5, 100, 65536, 2**31 - 1]),
            ("i", range(-1, 9)), ("{String}", ['""', '"a"', '"Aa"', '"BB"', '"1"'])])
        lines = [self.code(f"switch ({selector}) {{")]
        for label in [f"case {key}" for key in self.chance.sample(keys, 4)] + ["default"]:
            ending = "} break;" if self.chance.random() < 0.7 else "}"
            lines += [f"{label}: {{"] + self.block(min(depth, 1), 1) + [ending]
        return lines + ["}"]

    def handler(self, depth: int) -> List[str]:
        thrown = self.new_name("e")
        lines = ["try {"] + self.block(depth, 3)
        lines += [f"}} catch ({self.chance.choice(CAUGHT)} {thrown}) {{"]
        if self.chance.random() < 0.5:
            lines.append(f"  mix(bits({thrown}));")
        lines += self.block(0)
        if self.chance.random() < 0.3:
            lines += ["} finally {"] + self.block(0)
        return lines + ["}"]

    def lock(self, depth: int) -> List[str]:
        return [self.code("synchronized ({Node}) {")] + self.block(depth) + ["}"]


def generate(seed: int) -> str:
    """The source of the class P<seed>."""
    chance = random.Random(seed)
    parameters = ", ".join(f"{kind} {name}" for kind, name in PARAMETERS.items())
    arguments = ", ".join(PARAMETERS.values())
    lines = []
    costs: List[int] = []
    for index in range(METHODS):
        writer = MethodWriter(chance, costs[:])
        body = writer.block(3, chance.randint(1, 2 + index), chance.randint(2, 3 + index))
        lines += [f"long m{index}({parameters}) {{", *body, writer.code("  return {long};"), "}"]
        costs.append(writer.cost)
    lines += [f"int methodCount() {{ return {METHODS}; }}",
              f"long call(int method, {parameters}) {{", "  return switch (method) {"]
    lines += [f"    case {index} -> m{index}({arguments});" for index in range(METHODS)]
    lines += ["    default -> 0;", "  };", "}"]
    return "\n".join([f"public class P{seed} extends Harness {{",
                      *("  " + line for line in lines), "}", ""])
