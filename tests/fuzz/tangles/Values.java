import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static jdk.internal.org.objectweb.asm.Type.*;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Random;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Type;

/** Writes random expressions, tests and statements over the locals of a tangle. */
class Values {
  static final Type OBJECT = getType(Object.class);
  static final Type ARRAY = getType(int[].class);
  static final String CELL = "Tangles$Cell";
  static final Type[] NUMBERS = {INT_TYPE, LONG_TYPE, FLOAT_TYPE, DOUBLE_TYPE};
  static final Type[] TYPES = {
    INT_TYPE, INT_TYPE, INT_TYPE, LONG_TYPE, FLOAT_TYPE, DOUBLE_TYPE, OBJECT, ARRAY};
  /** The first of each type is never stored to again, which gives loops their invariants. */
  static final Map<Type, int[]> LOCALS = Map.of(
      INT_TYPE, new int[] {1, 2, 9, 10}, LONG_TYPE, new int[] {3, 11},
      FLOAT_TYPE, new int[] {13, 14}, DOUBLE_TYPE, new int[] {5, 15},
      OBJECT, new int[] {7, 17, 18}, ARRAY, new int[] {8, 19});
  static final int DERIVED_LOCAL = 20; // An int that is computed once, from the arguments.
  static final int FIRST_FREE_LOCAL = 21;

  final MethodVisitor code;
  final Random random;
  /** The seeds of expressions that come up again and again. */
  final int[] refrains;

  Values(MethodVisitor code, Random random, int refrainCount) {
    this.code = code;
    this.random = random;
    refrains = random.ints(refrainCount).toArray();
  }

  <T> T oneOf(T[] choices) {
    return choices[random.nextInt(choices.length)];
  }

  int anyOf(int... choices) {
    return choices[random.nextInt(choices.length)];
  }

  static boolean isReference(Type type) {
    return type.getSort() >= Type.ARRAY;
  }

  Type anyType() {
    return oneOf(TYPES);
  }

  void initializeLocals() {
    code.visitVarInsn(DLOAD, LOCALS.get(DOUBLE_TYPE)[0]);
    code.visitInsn(D2F);
    code.visitVarInsn(FSTORE, LOCALS.get(FLOAT_TYPE)[0]);
    for (Type type : TYPES) {
      int[] locals = LOCALS.get(type);
      for (int i = type == INT_TYPE ? 2 : 1; i < locals.length; i++) {
        code.visitVarInsn(type.getOpcode(ILOAD), locals[0]);
        code.visitVarInsn(type.getOpcode(ISTORE), locals[i]);
      }
    }
    code.visitInsn(ICONST_1);
    code.visitVarInsn(ISTORE, DERIVED_LOCAL);
    if (random.nextBoolean()) pushChoice(() -> code.visitInsn(anyOf(ICONST_0, ICONST_1)), 0);
    else pushComparison(0);
    code.visitVarInsn(ISTORE, DERIVED_LOCAL);
  }

  void pushHashOfLocals() {
    code.visitInsn(LCONST_0);
    for (Type type : TYPES) {
      code.visitLdcInsn(31L);
      code.visitInsn(LMUL);
      load(type);
      if (isReference(type)) call("Tangles", "describe", INT_TYPE, OBJECT);
      if (type == FLOAT_TYPE) call("java/lang/Float", "hashCode", INT_TYPE, type);
      if (type == DOUBLE_TYPE) call("java/lang/Double", "hashCode", INT_TYPE, type);
      if (type != LONG_TYPE) code.visitInsn(I2L);
      code.visitInsn(LADD);
    }
  }

  void call(String owner, String name, Type result, Type... parameters) {
    code.visitMethodInsn(INVOKESTATIC, owner, name, getMethodDescriptor(result, parameters), false);
  }

  void load(Type type) {
    boolean isDerived = type == INT_TYPE && random.nextInt(5) == 0;
    code.visitVarInsn(type.getOpcode(ILOAD), isDerived ? DERIVED_LOCAL : anyOf(LOCALS.get(type)));
  }

  void store(Type type) {
    int[] locals = LOCALS.get(type);
    code.visitVarInsn(type.getOpcode(ISTORE), locals[1 + random.nextInt(locals.length - 1)]);
  }

  void writeStatement() {
    switch (random.nextInt(11)) {
      case 10 -> {
        Label skipped = new Label();
        jumpIfAnyTest(skipped, 1);
        writeStatement();
        code.visitLabel(skipped);
      }
      case 0 -> code.visitIincInsn(LOCALS.get(INT_TYPE)[1 + random.nextInt(3)], anyOf(1, -1, 3));
      case 1 -> {
        pushElementAddress(1);
        push(INT_TYPE, 2);
        code.visitInsn(IASTORE);
      }
      case 2 -> {
        pushCell(1);
        Type type = random.nextBoolean() ? INT_TYPE : OBJECT;
        push(type, 2);
        accessField(PUTFIELD, type);
      }
      case 3 -> {
        push(INT_TYPE, 2);
        code.visitFieldInsn(PUTSTATIC, "Tangles", "shared", "I");
      }
      default -> {
        Type type = anyType();
        push(type, 3);
        store(type);
      }
    }
  }

  void jumpIfAnyTest(Label target, int depth) {
    int kind = random.nextInt(8);
    if (kind < 2) pushComparison(depth);
    else push(kind < 6 ? INT_TYPE : OBJECT, depth);
    if (kind == 4 || kind == 5 || kind == 7) push(kind < 6 ? INT_TYPE : OBJECT, depth);
    code.visitJumpInsn(switch (kind) {
      case 4, 5 -> IF_ICMPEQ + random.nextInt(6);
      case 6 -> anyOf(IFNULL, IFNONNULL);
      case 7 -> anyOf(IF_ACMPEQ, IF_ACMPNE);
      default -> IFEQ + random.nextInt(6);
    }, target);
  }

  /** `depth` bounds how deep the expression is nested. */
  void push(Type type, int depth) {
    if (refrains.length > 0 && random.nextInt(5) == 0) {
      new Values(code, new Habits(anyOf(refrains) * 0x9e3779b97f4a7c15L), 0).push(type, 2);
    } else if (depth == 0 || random.nextInt(4) == 0) {
      if (random.nextInt(4) == 0) pushConstant(type);
      else load(type);
    } else if (random.nextInt(8) == 0) {
      pushChoice(() -> push(type, depth - 1), depth - 1);
    } else if (random.nextInt(4) == 0) {
      Method method = oneOf(Callees.returning(type, random.nextBoolean()));
      for (Type parameter : getArgumentTypes(method)) push(parameter, depth - 1);
      call(getInternalName(method.getDeclaringClass()), method.getName(), type,
          getArgumentTypes(method));
    } else if (isReference(type)) {
      pushReference(type, depth - 1);
    } else if (type == INT_TYPE && random.nextBoolean()) {
      pushQuery(depth - 1);
    } else {
      pushArithmetic(type, depth - 1);
    }
  }

  void pushConstant(Type type) {
    double real = Tangles.DOUBLES[random.nextInt(Tangles.DOUBLES.length)];
    switch (type.getSort()) {
      case Type.INT -> code.visitLdcInsn(anyOf(Tangles.INTS));
      case Type.LONG -> code.visitLdcInsn(Tangles.LONGS[random.nextInt(Tangles.LONGS.length)]);
      case Type.FLOAT -> code.visitLdcInsn((float) real);
      case Type.DOUBLE -> code.visitLdcInsn(real);
      default -> {
        if (random.nextInt(4) == 0) code.visitInsn(ACONST_NULL);
        else load(type);
      }
    }
  }

  void pushChoice(Runnable pushEither, int depth) {
    Label otherwise = new Label();
    Label done = new Label();
    jumpIfAnyTest(otherwise, depth);
    pushEither.run();
    code.visitJumpInsn(GOTO, done);
    code.visitLabel(otherwise);
    pushEither.run();
    code.visitLabel(done);
  }

  void pushComparison(int depth) {
    Type type = NUMBERS[1 + random.nextInt(3)];
    push(type, depth);
    push(type, depth);
    code.visitInsn(
        type == LONG_TYPE ? LCMP : type == FLOAT_TYPE ? anyOf(FCMPL, FCMPG) : anyOf(DCMPL, DCMPG));
  }

  void pushArithmetic(Type type, int depth) {
    boolean isIntegral = type == INT_TYPE || type == LONG_TYPE;
    int kind = random.nextInt(isIntegral ? 10 : 7);
    if (kind < 2) {
      pushConverted(type, depth);
      return;
    }
    push(type, depth);
    if (kind == 2) {
      code.visitInsn(type == INT_TYPE ? anyOf(INEG, I2B, I2C, I2S) : type.getOpcode(INEG));
      return;
    }
    push(kind == 9 ? INT_TYPE : type, depth);
    switch (kind) {
      case 3 -> call("java/lang/Math", random.nextBoolean() ? "min" : "max", type, type, type);
      case 4 -> code.visitInsn(type.getOpcode(anyOf(IDIV, IREM)));
      case 5, 6 -> code.visitInsn(type.getOpcode(anyOf(IADD, ISUB, IMUL)));
      case 7, 8 -> code.visitInsn(type.getOpcode(anyOf(IAND, IOR, IXOR)));
      default -> code.visitInsn(type.getOpcode(anyOf(ISHL, ISHR, IUSHR)));
    }
  }

  /** From I2L to D2F there are three conversions from each of NUMBERS, to the others in order. */
  void pushConverted(Type type, int depth) {
    int from = random.nextInt(NUMBERS.length);
    int to = List.of(NUMBERS).indexOf(type);
    push(NUMBERS[from], depth);
    if (from != to) code.visitInsn(I2L + 3 * from + (to < from ? to : to - 1));
  }

  /** An int that comes of something other than arithmetic. */
  void pushQuery(int depth) {
    switch (random.nextInt(8)) {
      case 0, 1 -> pushComparison(depth);
      case 2 -> {
        pushElementAddress(depth);
        code.visitInsn(IALOAD);
      }
      case 3 -> {
        push(ARRAY, depth);
        code.visitInsn(ARRAYLENGTH);
      }
      case 4 -> {
        push(OBJECT, depth);
        code.visitTypeInsn(INSTANCEOF, random.nextBoolean() ? CELL : "[I");
      }
      case 5 -> {
        pushCell(depth);
        accessField(GETFIELD, INT_TYPE);
      }
      case 6 -> code.visitFieldInsn(GETSTATIC, "Tangles", "shared", "I");
      default -> {
        push(INT_TYPE, depth);
        call("Tangles", "opaque", INT_TYPE, INT_TYPE);
      }
    }
  }

  void pushReference(Type type, int depth) {
    if (type.equals(ARRAY)) {
      code.visitLdcInsn(anyOf(0, 3, 8, 8, 9));
      code.visitIntInsn(NEWARRAY, T_INT);
    } else if (random.nextInt(3) == 0) {
      pushCell(depth);
      accessField(GETFIELD, OBJECT);
    } else {
      code.visitTypeInsn(NEW, CELL);
      code.visitInsn(DUP);
      code.visitMethodInsn(INVOKESPECIAL, CELL, "<init>", "()V", false);
    }
  }

  void pushElementAddress(int depth) {
    push(ARRAY, depth);
    push(INT_TYPE, depth);
    if (random.nextInt(3) == 0) return;
    code.visitLdcInsn(7);
    code.visitInsn(IAND);
  }

  void pushCell(int depth) {
    push(OBJECT, depth);
    code.visitTypeInsn(CHECKCAST, CELL);
  }

  void accessField(int opcode, Type type) {
    code.visitFieldInsn(opcode, CELL, type == INT_TYPE ? "number" : "next", type.getDescriptor());
  }
}
