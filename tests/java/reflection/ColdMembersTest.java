// releases: 21 25
import java.lang.reflect.*;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import support.Check;
import support.Child;

/** The VM serves a member until it is hot, and must answer as the library's accessor would. */
public class ColdMembersTest {
  static class Subject {
    static final Long LIMIT = 1L;
    static double shared = 1.5;
    final int fixed;
    volatile long wide = -1;
    boolean flag = true;
    char letter = 'x';
    Number number;

    Subject() {
      this(7);
    }

    Subject(int fixed) {
      if (fixed < 0) throw new NullPointerException("from the constructor");
      this.fixed = fixed;
    }

    static boolean isNegative(long value) {
      return value < 0;
    }

    String join(char letter, float real, Number number) {
      return "" + letter + real + number;
    }

    void fail(Object value) {
      ((String) value).length();
    }

    @Override
    public String toString() {
      return fixed + " " + wide + " " + flag + " " + letter + " " + number + " " + shared;
    }
  }

  record Point(int x) {}

  enum Only { ONE }

  static final List<String> outcomes = new ArrayList<>();

  public static void main(String[] args) throws Exception {
    if (args.length > 0) {
      if (args[0].equals("all")) useMembers();
      System.out.println(outcomes + " " + method("isNegative").invoke(null, -1));
      return;
    }
    outcomesAreTheLibrarys();
    usualCasesNeedNoMethodHandles();
    memberWorksOnOnceItIsHot();
  }

  static Method method(String name) {
    for (Method method : Subject.class.getDeclaredMethods()) {
      if (method.getName().equals(name)) return method;
    }
    throw new AssertionError(name);
  }

  static void note(Callable<Object> use) {
    try {
      outcomes.add("\n" + use.call());
    } catch (Exception thrown) {
      outcomes.add("\n" + thrown + " " + thrown.getCause());
    }
  }

  interface Write {
    void to(Field field, Subject subject) throws Exception;
  }

  static void noteWrite(String name, Write write) {
    note(() -> {
      Subject subject = new Subject();
      write.to(Subject.class.getDeclaredField(name), subject);
      return subject;
    });
  }

  /** A wrong use makes a member hot, so each member's right uses come first. */
  static void useMembers() throws Exception {
    Subject subject = new Subject();
    note(() -> method("isNegative").invoke("ignored", (byte) -1) == Boolean.TRUE);
    note(() -> method("isNegative").invoke(null, (Object) null));
    note(() -> method("join").invoke(subject, 'a', 2L, null));
    note(() -> method("join").invoke(subject, 'a', 2d, null));
    note(() -> method("fail").invoke(subject, 1));
    note(() -> method("fail").invoke(subject, ""));
    note(() -> method("fail").invoke(subject));
    note(() -> method("toString").invoke("another class"));
    note(() -> Subject.class.getDeclaredConstructor(int.class).newInstance('a'));
    note(() -> Subject.class.getDeclaredConstructor(int.class).newInstance(-1));
    note(() -> Subject.class.getDeclaredConstructor(int.class).newInstance("a"));
    note(() -> Number.class.getConstructor().newInstance());
    note(() -> Only.class.getDeclaredConstructors()[0].newInstance("TWO", 1));
    for (Field field : Subject.class.getDeclaredFields()) note(() -> field.get(subject));
    note(() -> Subject.class.getDeclaredField("letter").getChar(subject));
    noteWrite("wide", (field, target) -> field.set(target, 'a'));
    noteWrite("wide", (field, target) -> field.setLong(target, 1L << 40));
    noteWrite("wide", (field, target) -> field.set(target, 1f));
    noteWrite("flag", (field, target) -> field.setBoolean(target, false));
    noteWrite("flag", (field, target) -> field.get(null));
    noteWrite("letter", (field, target) -> field.setInt(target, 1));
    noteWrite("number", (field, target) -> field.set(target, 2));
    noteWrite("number", (field, target) -> field.set(target, "text"));
    noteWrite("shared", (field, target) -> field.setDouble(null, 3));
    noteWrite("shared", (field, target) -> field.setInt(null, 4));
    noteWrite("fixed", (field, target) -> opened(field).setInt(target, 1));
    noteWrite("fixed", (field, target) -> field.setInt(target, 2));
    noteWrite("LIMIT", (field, target) -> opened(field).set(null, 2L));
    noteWrite("flag", (field, target) -> opened(Point.class.getDeclaredField("x")).set(new Point(1), 2));
  }

  static Field opened(Field field) {
    field.setAccessible(true);
    return field;
  }

  static void outcomesAreTheLibrarys() throws Exception {
    Child library = Child.java("-Djdk.reflect.useNativeAccessorOnly=false", "ColdMembersTest", "all");
    Check.equal(library.expect(0, "from the constructor").output(),
        Child.java("ColdMembersTest", "all").output());
  }

  static void usualCasesNeedNoMethodHandles() throws Exception {
    if (Boolean.getBoolean("test.reference")) return;
    Child child = Child.java("-verbose:class", "ColdMembersTest", "one").expect(0, "[] true");
    Check.that(!child.output().contains("LambdaForm"), "no lambda form is loaded");
  }

  static void memberWorksOnOnceItIsHot() throws Exception {
    Method isNegative = method("isNegative");
    for (int i = -1500; i < 1500; i++) Check.same(i < 0, isNegative.invoke(null, i));
  }
}
