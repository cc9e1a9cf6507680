import java.io.IOException;
import java.nio.file.*;
import java.util.*;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import support.Check;
import support.Child;

/** A small program with a cache of its own, which a test edits and runs again. */
class Project {
  /** Prints the sum of many calls of {@code Work.step}, which is enough to optimise it. */
  private static final String MAIN = """
      public class Main {
        public static void main(String[] args) throws Exception {
          long sum = 0;
          for (int i = 0; i < 200000; i++) sum += Work.step(i);
          System.out.println("sum " + sum / 200000 + ".");
        }
      }""";

  final Path folder;
  final Path cache;
  final Map<String, String> environment = new HashMap<>();
  String classPath;

  Project(String name, String... sources) throws Exception {
    folder = Files.createDirectory(Path.of(name)).toAbsolutePath();
    cache = folder.resolve("cache");
    classPath = folder.resolve("classes").toString();
    environment.put("BROMO_CACHE_DIR", cache.toString());
    compile("classes", Stream.concat(Stream.of(MAIN), Stream.of(sources)).toArray(String[]::new));
  }

  /** Compiles into a folder of the project, against its first classes. */
  Path compile(String output, String... sources) throws Exception {
    Path classes = folder.resolve(output);
    List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", classes.toString(), "-cp",
        folder.resolve("classes").toString()));
    for (String source : sources) {
      String name = source.replaceFirst("(?s).*?(class|interface) (\\w+).*", "$2");
      arguments.add(Files.writeString(folder.resolve(name + ".java"), source).toString());
    }
    var javac = java.util.spi.ToolProvider.findFirst("javac").orElseThrow();
    Check.equal(0, javac.run(System.out, System.err, arguments.toArray(String[]::new)));
    return classes;
  }

  /** Stores the files uncompressed, so that classes of one size make jars of one size. */
  Path pack(Path classes, String name) throws IOException {
    Path jar = folder.resolve(name);
    try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
      for (Path file : filesIn(classes)) {
        byte[] bytes = Files.readAllBytes(file);
        CRC32 crc = new CRC32();
        crc.update(bytes);
        JarEntry entry = new JarEntry(classes.relativize(file).toString());
        entry.setMethod(JarEntry.STORED);
        entry.setSize(bytes.length);
        entry.setCrc(crc.getValue());
        out.putNextEntry(entry);
        out.write(bytes);
      }
    }
    return jar;
  }

  ProcessBuilder command(String... options) {
    ProcessBuilder builder = Child.toolCommand("java", "-Xbatch", "-Xlog:cache=debug", "-cp", classPath);
    builder.command().addAll(List.of(options));
    builder.command().add("Main");
    builder.environment().putAll(environment);
    return builder;
  }

  Child expect(long sum, String... options) throws Exception {
    return Child.run(command(options)).expect(0, "sum " + sum + ".");
  }

  /** Runs twice, and checks that the second run uses the code of the first. */
  void warm(long sum, String... options) throws Exception {
    expect(sum, options);
    expect(sum, options).expect(0, "Used Work::step", "optimised code");
  }

  static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
