import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import jdk.internal.org.objectweb.asm.ClassReader;

/**
 * Usage: Mutants FIRST COUNT. Each seed damages one class file of Specimens. One line per seed tells
 * the change, and the VM's verdict: the error that loading or linking gave, or what the code did.
 */
public class Mutants extends ClassLoader {
  static final int MOST_TURNS = 10_000;
  static final long MOST_CPU_NANOS = 5_000_000_000L;
  static final long POLL_MILLIS = 100;
  static final long MOST_POLLS = 6000; // Ten minutes: only a thread that hangs takes so long.
  static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
  static final int MAJOR_VERSION_AT = 7;
  static final Map<String, byte[]> ORIGINALS = new TreeMap<>();
  static int turns;

  final String victim;
  final byte[] bytes;
  final String change;

  Mutants(int seed) {
    Random random = new Random(seed * 0x9e3779b97f4a7c15L);
    List<String> names = new ArrayList<>(ORIGINALS.keySet());
    victim = names.get(random.nextInt(names.size()));
    bytes = ORIGINALS.get(victim).clone();
    if (random.nextInt(4) == 0) bytes[MAJOR_VERSION_AT] = (byte) (45 + random.nextInt(17));
    int focus = random.nextInt(6);
    // Only in this version is a fault in a stack map forgiven, and only some faults.
    if (focus == 2 && random.nextBoolean()) bytes[MAJOR_VERSION_AT] = 50;
    List<Integer> places = placesIn(new ClassReader(ORIGINALS.get(victim)), focus);
    int at = places.get(random.nextInt(places.size()));
    byte before = bytes[at];
    bytes[at] = (byte) switch (random.nextInt(4)) {
      case 0 -> before ^ 1 << random.nextInt(8);
      case 1 -> before + random.nextInt(9) - 4;
      case 2 -> bytes[places.get(random.nextInt(places.size()))];
      default -> random.nextInt();
    };
    change = victim + " of version " + bytes[MAJOR_VERSION_AT] + ", byte " + at + " from "
        + (before & 0xff) + " to " + (bytes[at] & 0xff);
  }

  /**
   * Focus 0 is the whole file, 1 what follows the constant pool, 2 the limits and tables that go
   * with bytecode, and the others the bytecode.
   */
  List<Integer> placesIn(ClassReader file, int focus) {
    List<Integer> code = new ArrayList<>();
    char[] buffer = new char[file.getMaxStringLength()];
    int at = file.header + 8 + 2 * file.getInterfaces().length;
    for (int table = 0; table < 2; table++) { // Fields, then methods.
      int members = file.readUnsignedShort(at);
      for (at += 2; members > 0; members--) {
        int attributes = file.readUnsignedShort(at + 6);
        for (at += 8; attributes > 0; attributes--) {
          if (file.readUTF8(at, buffer).equals("Code")) {
            int codeEnd = at + 14 + file.readInt(at + 10);
            code.addAll(focus == 2 ? range(at + 6, at + 10) : range(at + 14, codeEnd));
            if (focus == 2) code.addAll(range(codeEnd, at + 6 + file.readInt(at + 2)));
          }
          at += 6 + file.readInt(at + 2);
        }
      }
    }
    if (focus > 1 && !code.isEmpty()) return code;
    return range(focus == 0 ? 0 : file.header, bytes.length);
  }

  static List<Integer> range(int start, int end) {
    return IntStream.range(start, end).boxed().toList();
  }

  /** Specimens' loops call this, so that a mutant seldom runs for ever. */
  public static void countTurn() {
    if (++turns > MOST_TURNS) throw new AssertionError("too many turns");
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!ORIGINALS.containsKey(name)) return super.loadClass(name, resolve);
    Class<?> loaded = findLoadedClass(name);
    byte[] file = name.equals(victim) ? bytes : ORIGINALS.get(name);
    return loaded != null ? loaded : defineClass(name, file, 0, file.length);
  }

  /** What follows a `#` is for the reader, and may differ between VMs. */
  String verdict() {
    String step = "refused";
    try {
      loadClass(victim).getConstructors(); // Links it.
      step = "threw";
      turns = 0;
      Object specimens = loadClass("Specimens").getConstructor().newInstance();
      return "gave " + ((LongSupplier) specimens).getAsLong();
    } catch (ThreadDeath stopped) {
      return "ran on";
    } catch (Throwable thrown) {
      String message = String.valueOf(thrown.getMessage()).split("\n", 2)[0];
      // One changed byte can make several faults, and a VM may tell any of them.
      return step + (step.equals("refused") ? " # " : " ") + thrown.getClass().getSimpleName()
          + " # " + message;
    }
  }

  /** The time is the thread's own, so that the machine's load changes no verdict. */
  @SuppressWarnings("deprecation")
  String verdictInTime() throws InterruptedException {
    String[] result = new String[1];
    Thread thread = new Thread(() -> result[0] = verdict());
    thread.setDaemon(true);
    thread.start();
    for (int polls = 0; THREADS.getThreadCpuTime(thread.getId()) < MOST_CPU_NANOS; polls++) {
      thread.join(POLL_MILLIS);
      if (!thread.isAlive()) return result[0];
      if (polls == MOST_POLLS) throw new AssertionError("A mutant hangs: " + change);
    }
    thread.stop();
    return "ran on";
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    try (var files = Files.newDirectoryStream(Path.of("."), "Specimens*.class")) {
      for (Path file : files) {
        ORIGINALS.put(file.getFileName().toString().replace(".class", ""), Files.readAllBytes(file));
      }
    }
    int first = Integer.parseInt(args[0]);
    for (int seed = first; seed < first + Integer.parseInt(args[1]); seed++) {
      Mutants mutant = new Mutants(seed);
      String line = seed + " " + mutant.change + ": " + mutant.verdictInTime();
      System.out.println(line.replaceAll("[^ -~]", "?"));
    }
  }
}
