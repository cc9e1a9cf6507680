import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Type;

/**
 * Writes control flow that javac never would: any block may jump to any other, with operands on the
 * stack, and a handler may guard any run of blocks and go on at any block.
 */
class Flow {
  static final int TURNS = 25; // Jumps backwards and exceptions caught, after which a call returns.

  /** `entry` counts a turn before going on to `body`. */
  record Block(Label entry, Label body, List<Type> operands) {}

  final MethodVisitor code;
  final Random random;
  final Values values;
  final List<Block> blocks = new ArrayList<>();
  final Label exit = new Label();

  Flow(MethodVisitor code, Random random) {
    this.code = code;
    this.random = random;
    values = new Values(code, random, random.nextInt(4));
    List<Type> operands = Stream.generate(values::anyType).limit(1 + random.nextInt(2)).toList();
    for (int count = 2 + random.nextInt(9); count > 0; count--) {
      boolean hasOperands = !blocks.isEmpty() && random.nextInt(3) == 0;
      blocks.add(new Block(new Label(), new Label(), hasOperands ? operands : List.of()));
    }
  }

  /** Version 49 needs no stack maps. */
  static byte[] classFile(String name, Random random) {
    ClassWriter file = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    file.visit(V1_5, ACC_PUBLIC, name, null, "java/lang/Object", new String[] {"Tangles$Tangle"});
    MethodVisitor constructor = file.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
    constructor.visitVarInsn(ALOAD, 0);
    constructor.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
    constructor.visitInsn(RETURN);
    constructor.visitMaxs(0, 0);
    String descriptor = "(IIJDLjava/lang/Object;[I)J";
    new Flow(file.visitMethod(ACC_PUBLIC, "run", descriptor, null, null), random).writeMethod();
    return file.toByteArray();
  }

  void writeMethod() {
    List<Label> handlers = Stream.generate(this::declareHandler).limit(random.nextInt(4)).toList();
    values.initializeLocals();
    code.visitLdcInsn(TURNS);
    code.visitVarInsn(ISTORE, Values.FIRST_FREE_LOCAL);
    code.visitJumpInsn(GOTO, blocks.get(0).body);
    for (int index = 0; index < blocks.size(); index++) writeBlock(index);
    code.visitLabel(exit);
    values.pushHashOfLocals();
    code.visitInsn(LRETURN);
    for (Label handler : handlers) writeHandler(handler);
    code.visitMaxs(0, 0);
  }

  Label declareHandler() {
    String[] caught = {null, "java/lang/ArithmeticException", "java/lang/RuntimeException"};
    int first = random.nextInt(blocks.size());
    int end = first + 1 + random.nextInt(blocks.size() - first);
    Label handler = new Label();
    code.visitTryCatchBlock(blocks.get(first).body,
        end < blocks.size() ? blocks.get(end).entry : exit, handler, values.oneOf(caught));
    return handler;
  }

  /** It pushes only locals, which cannot throw. */
  void writeHandler(Label handler) {
    Block target = blocks.get(random.nextInt(blocks.size()));
    code.visitLabel(handler);
    values.store(Values.OBJECT);
    for (Type type : target.operands) values.load(type);
    code.visitJumpInsn(GOTO, target.entry);
  }

  void writeBlock(int index) {
    Block block = blocks.get(index);
    code.visitLabel(block.entry);
    code.visitIincInsn(Values.FIRST_FREE_LOCAL, -1);
    code.visitVarInsn(ILOAD, Values.FIRST_FREE_LOCAL);
    code.visitJumpInsn(IFGT, block.body);
    storeOperands(block);
    code.visitJumpInsn(GOTO, exit);
    code.visitLabel(block.body);
    boolean storesFirst = random.nextBoolean();
    if (storesFirst) storeOperands(block);
    for (int count = random.nextInt(4); count > 0; count--) values.writeStatement();
    if (!storesFirst) storeOperands(block);
    writeJumps(index);
  }

  void storeOperands(Block block) {
    for (int i = block.operands.size() - 1; i >= 0; i--) values.store(block.operands.get(i));
  }

  void writeJumps(int from) {
    int next = random.nextInt(4) == 0 ? random.nextInt(blocks.size()) : (from + 1) % blocks.size();
    List<Type> operands = blocks.get(next).operands;
    for (Type type : operands) values.push(type, 2);
    if (random.nextInt(6) == 0) {
      values.push(Type.INT_TYPE, 2);
      Label[] cases = Stream.generate(() -> anyTarget(from, operands))
          .limit(1 + random.nextInt(5)).toArray(Label[]::new);
      code.visitTableSwitchInsn(-1, cases.length - 2, target(from, next), cases);
      return;
    }
    for (int count = random.nextInt(3); count > 0; count--) {
      values.jumpIfAnyTest(anyTarget(from, operands), 2);
    }
    code.visitJumpInsn(GOTO, target(from, next));
  }

  Label anyTarget(int from, List<Type> operands) {
    while (true) {
      int to = random.nextInt(blocks.size());
      if (blocks.get(to).operands.equals(operands)) return target(from, to);
    }
  }

  Label target(int from, int to) {
    return to > from ? blocks.get(to).body : blocks.get(to).entry;
  }
}
