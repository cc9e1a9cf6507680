import static jdk.internal.org.objectweb.asm.Opcodes.IADD;
import static jdk.internal.org.objectweb.asm.Opcodes.ILOAD;
import static jdk.internal.org.objectweb.asm.Opcodes.IRETURN;

import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jdk.internal.org.objectweb.asm.ClassWriter;
import support.Classes;

/**
 * Programs that end in a fraction of a second, but get hot. What each prints depends on its one
 * argument, which also makes it take branches that saved code has not seen.
 */
class ShortPrograms {
  static final List<Class<?>> ALL =
      List.of(Words.class, Shapes.class, Numbers.class, Threads.class, Edited.class, Javap.class);

  static class Words {
    public static void main(String[] args) {
      int length = 2 + Integer.parseInt(args[0]);
      String text = new Random(length).ints(5_000, 0, 1 << 20)
          .mapToObj(number -> Integer.toString(number, 36))
          .collect(Collectors.joining(" "));
      var counts = new TreeMap<Character, Integer>();
      Pattern.compile("\\b[a-z]{" + length + "}").matcher(text).results()
          .forEach(word -> counts.merge(word.group().charAt(0), 1, Integer::sum));
      System.out.println(counts);
    }
  }

  static class Shapes {
    interface Shape {
      long area();
    }

    record Square(int side) implements Shape {
      public long area() {
        return (long) side * side;
      }
    }

    record Strip(int length) implements Shape {
      public long area() {
        return length;
      }
    }

    public static void main(String[] args) {
      int kinds = 1 + Integer.parseInt(args[0]);
      long total = 0;
      for (int i = 0; i < 300_000; i++) {
        Shape shape = switch (i % kinds) {
          case 0 -> new Square(i);
          case 1 -> new Strip(i);
          default -> () -> kinds;
        };
        total += shape.area();
      }
      System.out.println(total);
    }
  }

  static class Numbers {
    public static void main(String[] args) {
      BigInteger product = IntStream.range(1, 1500 + 200 * Integer.parseInt(args[0]))
          .mapToObj(BigInteger::valueOf)
          .reduce(BigInteger.ONE, BigInteger::multiply);
      System.out.printf("%,d%n", product.toString().chars().sum());
    }
  }

  static class Threads {
    public static void main(String[] args) {
      int groups = 3 + Integer.parseInt(args[0]);
      var sums = IntStream.range(0, 50_000).parallel().boxed().collect(
          Collectors.groupingByConcurrent(i -> i % groups, Collectors.summingLong(i -> i)));
      System.out.println(new TreeMap<>(sums));
    }
  }

  /** Has a class that differs in every run, so each run writes to the cache and many merge it. */
  static class Edited {
    public static void main(String[] args) throws Throwable {
      int edit = Integer.getInteger("run", 0);
      ClassWriter writer = Classes.begin("Step", "java/lang/Object");
      Classes.staticMethod(writer, "next", "(I)I", code -> {
        code.visitVarInsn(ILOAD, 0);
        code.visitLdcInsn(edit);
        code.visitInsn(IADD);
        code.visitInsn(IRETURN);
      });
      var next = new Classes().define(writer).getMethod("next", int.class);
      long sum = Integer.parseInt(args[0]);
      for (int i = 0; i < 30_000; i++) sum += (int) next.invoke(null, i) - edit;
      System.out.println(sum);
    }
  }

  /** Loads some hundreds of classes that are not in the boot image. */
  static class Javap {
    public static void main(String[] args) {
      String name = List.of("Optional", "Objects", "UUID").get(Integer.parseInt(args[0]));
      ToolProvider.findFirst("javap").orElseThrow()
          .run(System.out, System.err, "-c", "java.util." + name);
    }
  }
}
