import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import support.Check;
import support.Child;

// releases: 17 21 25
// modes: default stress
public class RedefinitionTest {
  public static void main(String[] args) throws Exception {
    Child.java("-Xbatch", "-javaagent:" + Agent.writeJar(), "RedefinitionTest$Main")
        .expect(0, "done");
  }

  static class Subject implements Supplier<String> {
    private final String suffix = String.valueOf('!');

    @Deprecated(since = "ver-A")
    static String text() {
      return "ver-A";
    }

    @Override
    public String get() {
      Supplier<String> lambda = () -> suffix;
      return "ver-A" + lambda.get();
    }

    static String around(Callable<?> middle) throws Exception {
      middle.call();
      return "ver-A/" + text();
    }
  }

  static class Late {
    static String text() {
      return "ver-A";
    }
  }

  record Box(java.util.List<Short> content) {}

  record Rewriter(String from, String to) implements ClassFileTransformer {
    @Override
    public byte[] transform(
        ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
      return "RedefinitionTest$Late".equals(name) ? ClassFiles.replace(bytes, from, to) : null;
    }
  }

  public static class Main {
    static final int TURNS_UNTIL_OPTIMISED = 500_000;
    static volatile long turns;

    public static void main(String[] args) throws Throwable {
      everyKindOfCallReachesTheNewBody();
      inlinedCopiesInRunningCodeAreDropped();
      Check.equal("ver-A/ver-B", runningFrameFinishesItsOldBody());
      illegalChangesAreRefusedAndChangeNothing();
      unchangedRunningMethodHasTheNewSourceFile();
      retransformationStartsFromTheLoadedBytes();
      Agent.instrumentation.retransformClasses(Object.class, String.class, Thread.class);
      System.out.println("done");
    }

    static Void redefine(String from, String to) throws Exception {
      byte[] bytes = ClassFiles.replace(ClassFiles.of(Subject.class.getName()), from, to);
      Agent.instrumentation.redefineClasses(new ClassDefinition(Subject.class, bytes));
      return null;
    }

    static void everyKindOfCallReachesTheNewBody() throws Throwable {
      Supplier<String> instance = new Subject();
      MethodHandle handle =
          MethodHandles.lookup()
              .findStatic(Subject.class, "text", MethodType.methodType(String.class));
      for (String version : new String[] {"ver-B", "ver-C", "ver-A"}) {
        redefine("ver-A", version);
        for (int i = 0; i < 20_000; i++) {
          Check.equal(version + "!", instance.get());
          Check.equal(version, (String) handle.invokeExact());
        }
        var method = Subject.class.getDeclaredMethod("text");
        Check.equal(version, method.invoke(null));
        Check.equal(version, method.getAnnotation(Deprecated.class).since());
      }
    }

    static void inlinedCopiesInRunningCodeAreDropped() throws Exception {
      Thread spinner = new Thread(() -> {
        while (Subject.text() == "ver-A") turns++;
      });
      spinner.start();
      while (turns < TURNS_UNTIL_OPTIMISED) Thread.sleep(1);
      redefine("ver-A", "ver-B");
      spinner.join();
    }

    static String runningFrameFinishesItsOldBody() throws Exception {
      redefine("ver-A", "ver-A");
      return Subject.around(() -> redefine("ver-A", "ver-B"));
    }

    static void unchangedRunningMethodHasTheNewSourceFile() throws Exception {
      redefine("ver-A", "ver-A");
      Subject.around(() -> {
        redefine("Test.java", "Next.java");
        Check.equal("RedefinitionNext.java", new Throwable().getStackTrace()[1].getFileName());
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap("self.hprof", true);
        // A record of text: its tag, time, length and id. A string in the heap has another header.
        String record = "(?s)\\x01\\x00{7}\\x1d.{8}RedefinitionNext.java";
        String dump = Files.readString(Path.of("self.hprof"), StandardCharsets.ISO_8859_1);
        Check.that(Pattern.compile(record).matcher(dump).find(), "a heap dump's frames agree");
        return null;
      });
    }

    static void illegalChangesAreRefusedAndChangeNothing() {
      Check.thrown(UnsupportedOperationException.class, () -> redefine("suffix", "prefix"));
      Check.thrown(UnsupportedOperationException.class, () -> redefine("around", "beside"));
      Check.thrown(NoClassDefFoundError.class, () -> redefine("$Subject", "$Another"));
      Check.thrown(ClassFormatError.class, () -> redefine("\u00ca\u00fe", "no"));
      // The lambda's `areturn` becomes an `ireturn`.
      Check.thrown(VerifyError.class, () -> redefine("\u00b0\0\0\0", "\u00ac\0\0\0"));
      Check.equal("ver-B", Subject.text());
      Check.thrown(UnsupportedOperationException.class, () -> {
        byte[] retyped = ClassFiles.replace(ClassFiles.of(Box.class.getName()), "Short", "Float");
        Agent.instrumentation.redefineClasses(new ClassDefinition(Box.class, retyped));
      });
    }

    static void retransformationStartsFromTheLoadedBytes() throws Exception {
      Rewriter reversible = new Rewriter("ver-B", "ver-C");
      Agent.instrumentation.addTransformer(reversible, true);
      Agent.instrumentation.addTransformer(new Rewriter("ver-A", "ver-B"), false);
      Check.equal("ver-C", Late.text());
      Agent.instrumentation.removeTransformer(reversible);
      Agent.instrumentation.retransformClasses(Late.class);
      Check.equal("ver-B", Late.text());
    }
  }
}
