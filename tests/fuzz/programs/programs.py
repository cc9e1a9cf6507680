"""Turns a seed into a Java program: a subclass of Harness whose methods call earlier ones."""

import random
import re
from typing import Dict, List, Tuple

import templates
from expressions import Expressions

METHODS = 6
PARAMETERS = {"int": "i", "long": "l", "double": "d", "int[]": "a", "Node": "n", "Shape": "s"}
LOCAL_KINDS = """int int int int long long float double boolean Node Node int[] String Object
                 Integer Long long[]""".split()
# How a block's end reads each kind of variable.
HASHES = {"int": "@", "long": "@", "float": "bits(@)", "double": "bits(@)", "boolean": "@ ? 1 : 0",
          "Node": "@.i + @.l + @.b", "Integer": "@", "Long": "@", "long[]": "@[0] - @[1]"}
CONDITIONS = {"rare": templates.RARE, "sometimes": templates.SOMETIMES,
              "invariant": templates.INVARIANTS}
# Half the methods dwell on the variables of one kind, which these letters stand for.
THEMES = {"Node": ("PQ", templates.OBJECTS), "Integer": ("BC", templates.BOXES)}
MAX_COST = 400  # Of one call, in statements run.


def substitute(template: str, words: Dict[str, str]) -> str:
    return re.sub(r"\b[A-Z]\b", lambda letter: words.get(letter[0], letter[0]), template)


class MethodWriter(Expressions):
    def __init__(self, chance: random.Random, callee_costs: List[int]) -> None:
        super().__init__(chance)
        self.callee_costs = callee_costs
        self.cost = 0
        self.trips = 1  # How often the statement being written runs in one call.
        self.names = 0
        self.locals: List[Tuple[str, str]] = []  # Those that may be assigned, with their kinds.
        self.theme = chance.choice(["Node", "Node", "Integer", "", "", ""])
        for kind, name in PARAMETERS.items():
            self.variables[kind].append(name)

    def make(self, kind: str, depth: int) -> str:
        if kind in CONDITIONS:
            return self.fill(self.chance.choice(CONDITIONS[kind]), 1)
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
            is_of_theme = self.theme and (len(self.locals) < 2 or self.chance.random() < 0.3)
            kind = self.theme if is_of_theme else self.chance.choice(LOCAL_KINDS)
            lines += self.declaration(kind)
        for _ in range(statements or self.chance.randint(1, 3)):
            lines += self.statement(depth)
        for kind, name in self.locals[outer:]:
            self.variables[kind].remove(name)
            value = HASHES.get(kind)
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
                                  + [self.guarded] * 3 + [self.themed] * (20 if self.theme else 0)
                                  + [self.call, self.jump, self.kernel, self.long_loop])()

    def declaration(self, kind: str) -> List[str]:
        name = self.new_name("v")
        is_fresh = kind == "Node" and self.chance.random() < 0.7
        value = self.code("new Node({int}, {Node})" if is_fresh else f"{{{kind}}}")
        self.variables[kind].append(name)
        self.locals.append((kind, name))
        return [f"{kind} {name} = {value};"]

    def simple(self) -> List[str]:
        return [self.code(self.pick_from(templates.SIMPLE))]

    def guarded(self) -> List[str]:
        values = {letter: self.make(kind, self.chance.randint(0, 1)) for letter, kind in
                  [("X", "int"), ("N", "Node"), ("O", "Object"), ("A", "int[]")]}
        return [substitute(self.code(self.pick_from(templates.GUARDED)), values)]

    def themed(self) -> List[str]:
        letters, table = THEMES[self.theme]
        names = self.chance.sample([name for kind, name in self.locals if kind == self.theme], 2)
        return [self.code(substitute(self.chance.choice(table), dict(zip(letters, names))))]

    def long_loop(self) -> List[str]:
        """Its counter is read after the loop."""
        if self.trips > 1:
            return self.simple()
        self.cost += 150
        header = self.chance.choice(templates.LONG_LOOPS)
        body = " ".join(self.chance.sample(templates.LONG_LOOP_BODIES, self.chance.randint(1, 2)))
        text = ("{ int S = i == 7 ? 4000 + (int) (l & 255) : i & 7; long T = l; "
                f"{header} {{ {body} }} mix(T + K); }}")
        return [substitute(text, {letter: self.new_name(letter.lower()) for letter in "STK"})]

    def kernel(self) -> List[str]:
        """A loop of arithmetic on primitive arrays alone, which can be vectorised."""
        if self.trips > 8:
            return self.simple()
        self.cost += 30 * self.trips
        pick = self.chance.choice

        def value(depth: int) -> str:
            if depth == 0:
                return pick(templates.KERNEL_VALUES)
            return "".join(value(self.chance.randrange(depth)) if part == "E" else part
                           for part in re.split("(E)", pick(templates.KERNEL_OPERATIONS)))

        body = [pick(templates.KERNEL_EFFECTS).replace("E", value(2))
                for _ in range(pick([1, 1, 2]))]
        counter, total = self.new_name("k"), self.new_name("t")
        text = f"{{ long T = l; {pick(templates.KERNEL_LOOPS)} {{ {' '.join(body)} }} mix(T); }}"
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
        tests = ["rare", "boolean", "boolean", "sometimes"] + ["invariant"] * 3 * len(self.counters)
        lines = [f"if ({self.make(self.chance.choice(tests), 2)}) {{"]
        lines += self.block(depth)
        if self.chance.random() < 0.5:
            lines += ["} else {"] + self.block(depth)
        return lines + ["}"]

    def loop(self, depth: int) -> List[str]:
        trips, header = self.chance.choice(templates.LOOPS)
        if self.trips * trips > MAX_COST // 2:
            return self.simple()
        counter = self.new_name("k")
        lines = [f"loop_{counter}: {self.code(header.replace('K', counter))} {{"]
        self.trips *= trips
        self.counters.append(counter)
        lines += self.block(depth)
        if self.chance.random() < 0.3:
            lines += [self.code("if ({invariant}) {"), *self.block(0, 1), "}"]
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
        lines += [f"}} catch ({self.chance.choice(templates.CAUGHT)} {thrown}) {{"]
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
    return "\n".join(["import java.util.Objects;", "", f"public class P{seed} extends Harness {{",
                      *("  " + line for line in lines), "}", ""])
