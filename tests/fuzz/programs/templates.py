"""The templates of statements. Holes such as `{int}` are filled by expressions.py."""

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
    "System.arraycopy(bytes, {int} & 7, bytes, {int} & 7, 11);",
    "System.arraycopy(flags, {int} & 7, flags, {int} & 7, 1);",
    "System.arraycopy({int[]}, {int} & 7, {int[]}, {int} & 7, 3);",
    "System.arraycopy(nodes, {int} & 7, objects, {int} & 7, {int} & 15);",
    "java.util.Arrays.fill({int[]}, {int} & 3, 5, {int});",
    "{ int t = {int}, u = {int} % 50; for (; u < (i & 31); u += 3) t -= i; mix(t + 7L * u); }",
    "{ int t = 0, u = {int} % 50; for (; u >= -3; u -= 2) t += 5; mix(t + 7L * u); }",
    "{ int t = 0; for (int u = i & 7; u != 9; u++) for (int w = 0; w < 4; w++) t++; mix(t); }",
    "for (long u = l % 9; u < (i & 31); u += 2) mix(Objects.checkIndex(u + 8, 38L + (l & 3)));",
    "for (long u = i & 31; u >= l % 3; u--) mix(longs[(int) Objects.checkIndex(u, 40L)] + u);",
    "{ long u = l; for (; u < l + 9; u++) sl += Objects.checkIndex(u - l, 7L + i); mix(u); }",
    "mix(new int[] { {int}, {int}, {int}, 4 }[{int} & 3]);",
    "{ int t = {int}, u = {int} | 1; mix(t % u); mix(t / u); }",
    "{ long t = {long}, u = {divisor}; mix(t / u); mix(t % u); }",
    "{ float t = {float}, u = {float}; if (t {relation} u) t = u; mix(bits(t)); }",
    "{ double t = {double}, u = {double}; mix(bits(t {relation} u ? t : u)); }",
    "{ double t = {double}, u = {double}; mix(bits(t {relation} d ? t + u : -u)); }",
    "mix(bits((float) ((double) {float} * {float})) + bits((float) Math.sqrt({float})));",
    "mix((double) {float} {relation} {double} ? bits({float} / 4) : bits({double} / -0.5));",
    "mix(bits((double) ints[{index}]) + bits(Float.intBitsToFloat(ints[{index}])));",
    # A branch that some of the paths to it have decided.
    "{ int t = {boolean} ? 0 : {int}; si += t; if (t {relation} 0) mix(t); else sl++; mix(t); }",
    "{ int t = Long.compare({long}, l); si ^= t; if (t > 0) sl++; else if (t < 0) mix(t); }",
    "{ int t = {int}; if (t > 9) si++; t += ints[i & 31]; if (i > 9) sl++; if (i > 9) mix(t); }",
    "{ Node t = {boolean} ? null : {Node}; int u = ++n.i; if (t != null) mix(t.i + u); mix(u); }",
    "{ Shape t = {Shape}; int u = t.apply(i); mix(t.weigh(u)); mix(t.apply(u)); }",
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
SOMETIMES = ["(i & 3) == 0", "l > 30", "d < 1.0", "i == 7", "({counter} & 3) == 1", "{boolean}"]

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
    (8, "for (int K = 0, endK = i & 15; K < endK || K == 0; K++)"),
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

# For escape analysis: `P` and `Q` are Nodes in local variables, which escape on some paths only.
OBJECTS = [
    "if ({sometimes}) escaped = P;", "if ({sometimes}) opaque(P);", "if ({sometimes}) P = Q;",
    "if ({sometimes}) shared.next = P; else P.i++;", "if ({sometimes}) nodes[{index}] = P;",
    "if ({sometimes}) P = new Node({int}, Q);", "if ({sometimes}) P = shared; else P.l += {long};",
    "if ({sometimes}) { opaque(P); Q.i += P.i; } else P.b = (byte) {int};",
    "if ({sometimes}) opaque(P); else if ({boolean}) opaque(Q);",
    "if ({sometimes}) throw new Failure(P.i);", "if ({sometimes}) return bits(P);",
    "P = new Node(P.i + 1, null);", "P = new Node({int}, P);", "P = P.copy();", "P.next = Q;",
    "P.next = Q; Q.next = P;", "P.i += Q.i;", "P.d += {double};", "P.s = (short) {int};",
    "{ Node t = P; P = Q; Q = t; }", "if (P.next != null) P = P.next;", "mix(P == Q ? 1 : 2);",
    "mix(P.next == Q ? Q.i : 2);", "mix(escaped == P ? P.i : 2);", "mix(shared.i + P.i);",
    "if (escaped instanceof Node) ((Node) escaped).i++;", "mix(P instanceof Leaf ? 3 : P.v);",
    "synchronized (P) { P.i++; if ({sometimes}) opaque(Q); mix(Q.i); }",
    "synchronized (P) { synchronized (Q) { if ({sometimes}) opaque(P); Q.l += {long}; } }",
    "try { P.i = {int}; if ({sometimes}) opaqueThrow(Q); P.i++; } catch (Failure f) { Q.l++; }",
    "try { P.l++; mix(ints[{int} % 50]); P.l *= 3; } catch (RuntimeException r) { opaque(P); }",
    "{ Node[] t = { P, Q }; if ({sometimes}) escaped = t; t[0].i++; P = t[1]; }",
    "{ Node t = P; Shape u = x -> t.i += x; if ({sometimes}) escaped = u; mix(u.apply(3)); }",
    "{long[]}[1] += {long};", "{long[]}[{int} & 1] = P.l;", "if ({sometimes}) escaped = {long[]};",
    "if ({sometimes}) opaque({long[]});",
]
# For box elision: `B` and `C` are Integers in local variables. No result depends on whether two
# boxings of one large number give the same object.
BOXES = [
    "B++;", "B += C;", "B = {int} & 0xff;", "if ({sometimes}) B = C;", "if ({rare}) B = null;",
    "if ({sometimes}) mix(opaqueBox(B));", "if ({rare}) mix(opaqueBox(B));",
    "if ({sometimes}) B = {int};",
    "if ({sometimes}) { escaped = B; mix(opaqueIsEscaped(B)); }",
    "{ Integer t = B; if ({rare}) mix(opaqueIsSame(t, B)); }",
    "{ Integer t = {int} & 63; mix(t == (Integer) (B & 63) ? 1 : 2); }",
    "{ Character t = (char) {int}; if ({rare}) mix(opaqueBox(t)); mix(t); }",
    "{ Short t = (short) {int}; if ({sometimes}) mix(opaqueBox(t)); mix(t); }",
    "{ Byte t = (byte) {int}; Boolean u = {boolean}; if ({rare}) mix(opaqueBox(u ? t : u)); }",
    "{ Double t = {double}; if ({rare}) mix(opaqueBox(t)); mix(bits(t)); }",
    "{ Number t = {sometimes} ? (Number) B : (Number) {Long}; mix(t.longValue()); }",
    "mix(B.equals(C) ? B.hashCode() : B.compareTo(C));", "if ({rare}) mix(opaqueBox({Long}));",
    "objects[{index}] = B;", "if ({sometimes}) B = objects[{index}] instanceof Integer t ? t : C;",
]
# Tests that a loop does not change, for unswitching, or changes once, for peeling.
INVARIANTS = ["i > 20", "(l & 1) == 0", "d < 4.0", "n != null", "s instanceof Scale", "n.z",
              "a.length > i", "si > 0", "n.i > 20", "{counter} == 0", "{counter} > 1"]
# For strip mining: some calls take `S` trips, several thousand, at the ends of the counter's range.
LONG_LOOPS = [
    "int K = 0; for (; K < S; K++)", "int K = S; for (; K >= 0; K -= 3)",
    "int K = 0x7fffffff - S; for (; K < 0x7fffffff; K++)",
    "int K = 0x7ffffff0 - 7 * S; for (; K <= 0x7ffffff0; K += 7)",
    "int K = 0x80000000 + S; for (; K > 0x80000000; K--)",
    "int K = -0x7ff00000; for (; K < 0x7ff00000; K += S > 99 ? 0x100000 : 0x7ff00000)",
    "int K = -0x7ff00000; for (; K < (S > 99 ? 0x7ff00000 : -0x7fc00000); K += 0x100000)",
    "int K = 0; for (; K < S * 50; K += 50)", "int K = S * 64; for (; K >= (i & 63); K -= 64)",
    "int K = 0x7fffff00 - 99 * S; for (; K <= 0x7fffff00; K += 99)",
    "int K = 0x80000040 + 64 * S; for (; K > 0x80000040; K -= 64)",
    "int K = 0; for (; K != S; K++)", "long K = -S; for (; K < S; K += 2)",
    "long K = Long.MAX_VALUE - S; for (; K < Long.MAX_VALUE; K++)",
]
LONG_LOOP_BODIES = [
    "T = T * 31 + K;", "T += K;", "ints[(int) K & 31] += T;", "T ^= longs[(int) K & 15] + K;",
    "if (T % 4099 == 0) break;", "if ((K & 3) == 0) continue;", "n.l += K;", "if (i > 20) T++;",
    "T += 9 / (K - 2500);", "T += new Node((int) K, n).i;", "T += large[(int) K & 0xfff]++;",
    "if (K >= 0 && K < large.length) T += large[(int) K];",
]
