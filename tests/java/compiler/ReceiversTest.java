// flags: -Xbatch -XX:CompileThresholdScaling=0.05 -XX:+VerifyIR
// flags: -Xbatch -XX:CompileThresholdScaling=0.05 -XX:+StressReload
// modes: default
import java.lang.management.ManagementFactory;
import support.Check;

/** A call that has seen many classes tests for the common ones, and still serves all the others. */
public class ReceiversTest {
  static final int WARM_UP = 3000;

  interface Sided {
    int sides(int[] extra);
  }

  static class Shape implements Sided {
    public int sides(int[] extra) {
      return extra[0];
    }
  }

  static class Circle extends Shape {}

  static class Oval extends Shape {}

  static class Point extends Shape {}

  static class Triangle extends Shape {
    public int sides(int[] extra) {
      return 3 + extra[0];
    }
  }

  static class Square extends Shape {
    public int sides(int[] extra) {
      return 4 + extra[0];
    }
  }

  static class Pentagon extends Circle {
    public int sides(int[] extra) {
      return 5 + extra[0];
    }
  }

  static final Shape[] USUAL = {
    new Triangle(), new Circle(), new Oval(), new Shape(), new Square(), new Square()
  };

  public static void main(String[] args) {
    eachCommonTargetIsInlined();
    aCallInALoopsHeaderKnowsItsFirstClass();
    aClassThatWasNeverSeenSelectsItsOwnMethod();
  }

  static int byClass(Shape[] shapes) {
    int sides = 0;
    for (Shape shape : shapes) sides += shape.sides(new int[1]);
    return sides;
  }

  static int byInterface(Sided[] shapes) {
    int sides = 0;
    for (Sided shape : shapes) sides += shape.sides(new int[1]);
    return sides;
  }

  // The argument of a call that is not inlined would have to be allocated.
  static void eachCommonTargetIsInlined() {
    for (int i = 0; i < WARM_UP; i++) Check.equal(22, byClass(USUAL) + byInterface(USUAL));
    allocatesNothing(() -> byClass(USUAL));
    allocatesNothing(() -> byInterface(USUAL));
  }

  static void allocatesNothing(Runnable work) {
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < 10_000; i++) work.run();
    long allocated = threads.getCurrentThreadAllocatedBytes() - before;
    Check.that(allocated < 100_000, "allocated " + allocated + " bytes");
  }

  static int inHeader(int count) {
    int sides = 0;
    int i = 0;
    do {
      sides += USUAL[i % USUAL.length].sides(new int[1]);
    } while (++i < count);
    return sides;
  }

  static void aCallInALoopsHeaderKnowsItsFirstClass() {
    for (int i = 0; i < WARM_UP; i++) Check.equal(110, inHeader(60));
    allocatesNothing(() -> inHeader(60));
  }

  static void aClassThatWasNeverSeenSelectsItsOwnMethod() {
    Shape[] unusual = {new Point(), new Pentagon(), new Square()};
    for (int i = 0; i < WARM_UP; i++) {
      Check.equal(9, byClass(unusual));
      Check.equal(9, byInterface(unusual));
    }
  }
}
