// releases: 17 25
// modes: default
import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import support.Check;
import support.Child;

public class HeapDumpTest {
  record Marker(long number) {}

  static final Marker MARKER = new Marker(0x1122334455667788L);
  static final Object[] LARGER_THAN_A_SEGMENT = {new byte[3 << 20], new int[1 << 20], new Object[1 << 18]};

  public static void main(String[] args) throws Exception {
    dumpHoldsObjectsWithTheirValues();
    exhaustionDumpsTheHeapOnRequest();
  }

  static void dumpHoldsObjectsWithTheirValues() throws IOException {
    var bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    bean.dumpHeap("self.hprof", true);
    Dump dump = new Dump(Path.of("self.hprof"));
    Check.equal(MARKER.number(), dump.firstInstances.get("HeapDumpTest$Marker").getLong());
    Check.that(dump.objects.containsAll(dump.references), "every reference leads to an object");
    Check.thrown(IOException.class, () -> bean.dumpHeap("self.hprof", true));
  }

  static void exhaustionDumpsTheHeapOnRequest() throws Exception {
    Child.java("-Xmx16m", "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=full.hprof",
            "HeapDumpTest$Leak")
        .expect(1, "Heap dump file created", "OutOfMemoryError");
    Check.that(new Dump(Path.of("full.hprof")).firstInstances.containsKey("java/util/ArrayList"),
        "the leaking list is there");
  }

  static class Leak {
    public static void main(String[] args) {
      List<long[]> kept = new ArrayList<>();
      while (true) kept.add(new long[10_000]);
    }
  }

  /** Reads a whole HPROF file, so any wrong length or tag is an error. */
  static class Dump {
    final Map<Long, String> texts = new HashMap<>();
    final Map<Long, String> classNames = new HashMap<>();
    final Map<String, ByteBuffer> firstInstances = new HashMap<>();
    final Set<Long> objects = new HashSet<>(Set.of(0L));
    final Set<Long> references = new HashSet<>(); // Those in roots and arrays.

    Dump(Path path) throws IOException {
      this(Files.readAllBytes(path));
    }

    Dump(byte[] bytes) {
      ByteBuffer file = ByteBuffer.wrap(bytes);
      Check.equal("JAVA PROFILE 1.0.2\0", text(take(file, 19)));
      Check.equal(8, take(file, 12).getInt());
      while (file.hasRemaining()) {
        byte tag = take(file, 5).get();
        ByteBuffer body = take(file, file.getInt());
        if (tag == 1) texts.put(body.getLong(), text(body));
        if (tag == 2) classNames.put(body.getLong(4), texts.get(body.getLong(16)));
        while (tag == 0x1c && body.hasRemaining()) readEntry(body.get(), body.getLong(), body);
      }
    }

    void readEntry(byte tag, long id, ByteBuffer in) {
      (tag >= 0x20 ? objects : references).add(id);
      if (tag >= 0x20) in.getInt();
      switch (tag) {
        case 1, 2, 3, 8 -> take(in, 8);
        case 5 -> {}
        case 0x20 -> {
          take(in, 6 * 8 + 4 + 2);
          for (int statics = in.getShort(); statics > 0; statics--) take(in, size(take(in, 9).get(8)));
          take(in, in.getShort() * 9);
        }
        case 0x21 -> firstInstances.putIfAbsent(classNames.get(in.getLong()), take(in, in.getInt()));
        case 0x22 -> {
          for (int ids = in.getInt() + 1; ids > 0; ids--) references.add(in.getLong());
        }
        case 0x23 -> take(in, in.getInt() * size(in.get()));
        default -> throw new AssertionError("entry " + tag);
      }
    }

    static int size(byte type) {
      return type == 2 ? 8 : 1 << (type & 3);
    }

    static ByteBuffer take(ByteBuffer in, int size) {
      ByteBuffer part = in.slice(in.position(), size);
      in.position(in.position() + size);
      return part;
    }

    static String text(ByteBuffer in) {
      return new String(in.array(), in.arrayOffset() + in.position(), in.remaining());
    }
  }
}
