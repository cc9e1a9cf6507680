// modes: default
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.*;
import support.Check;
import support.Child;

/** Whatever happens to the cache's files, the program gives the same answer. */
public class BrokenCacheTest {
  static final Random RANDOM = new Random(1);
  static Project project;

  public static void main(String[] args) throws Exception {
    project = new Project("broken", "class Work { static int step(int i) { return (\"\" + i % 7).length(); } }");
    project.warm(1);
    filesAreOwnerOnly();
    sharedFilesAreIgnored();
    damageIsIgnored();
    manyAtOnceAndKilledAtAnyMoment();
    aCopyStillHits();
    aReadOnlyCopyHits();
    sizeIsCapped();
    toolListsAndClears();
    missingPlacesAreNoError();
  }

  static void filesAreOwnerOnly() throws Exception {
    for (Path file : Project.filesIn(project.cache)) {
      Check.equal("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
    }
  }

  static void sharedFilesAreIgnored() throws Exception {
    for (Path file : Project.filesIn(project.cache)) {
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw-rw-"));
    }
    String log = project.expect(1).output();
    Check.contains("someone else can write to it", log);
    Check.that(!log.contains("Used Work::"), "no code is used");
  }

  static void damageIsIgnored() throws Exception {
    for (int round = 0; round < 4; round++) {
      for (Path file : Project.filesIn(project.cache)) {
        byte[] bytes = Files.readAllBytes(file);
        for (int i = 0; i < 40; i++) bytes[RANDOM.nextInt(bytes.length)] ^= 1 << RANDOM.nextInt(8);
        Files.write(file, round % 2 == 0 ? bytes : Arrays.copyOf(bytes, RANDOM.nextInt(bytes.length)));
      }
      project.expect(1);
    }
  }

  static void manyAtOnceAndKilledAtAnyMoment() throws Exception {
    project.environment.put("BROMO_CACHE_DIR", project.folder.resolve("busy").toString());
    List<Process> processes = new ArrayList<>();
    for (int i = 0; i < 12; i++) processes.add(project.command("-Xlog:disable").start());
    for (Process victim : processes.subList(8, 12)) {
      Thread.sleep(RANDOM.nextInt(80));
      victim.destroyForcibly().waitFor();
    }
    for (Process process : processes.subList(0, 8)) {
      Check.contains("sum 1.", new String(process.getInputStream().readAllBytes()));
      Check.equal(0, process.waitFor());
    }
    project.warm(1);
  }

  static void aCopyStillHits() throws Exception {
    Path copy = project.folder.resolve("copy");
    Child.run(new ProcessBuilder("cp", "-r", project.folder.resolve("busy").toString(), copy.toString())).expect(0);
    project.environment.put("BROMO_CACHE_DIR", copy.toString());
    Check.contains("Used Work::step: optimised code", project.expect(1).output());
  }

  /** Root can write anywhere, so it has another user read the copy, from a home that they can reach. */
  static void aReadOnlyCopyHits() throws Exception {
    ProcessBuilder reader = project.command();
    Child.run(new ProcessBuilder("chmod", "-R", "a+rX,a-w", "copy").directory(project.folder.toFile())).expect(0);
    if (System.getProperty("user.name").equals("root")) {
      String home = project.folder.resolve("home").toString();
      Child.tool("bromo", "install", "--no-image", "--jdk", System.getProperty("java.home"), home).expect(0);
      Child.run(new ProcessBuilder("chmod", "a+rx", ".")).expect(0);
      reader.command().set(0, home + "/bin/java");
      reader.command().addAll(0, List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
    }
    List<Path> before = Project.filesIn(project.folder.resolve("copy"));
    Child.run(reader).expect(0, "sum 1.", "Used Work::step: optimised code");
    Check.equal(before, Project.filesIn(project.folder.resolve("copy")));
  }

  static void sizeIsCapped() throws Exception {
    Path root = project.folder.resolve("capped");
    Path stale = Files.createDirectories(root.resolve("Old-0123456789abcdef")).resolve("1.segment");
    Path foreign = Files.write(root.resolve("notes.segment"), new byte[5 << 20]);
    Files.write(stale, new byte[5 << 20]);
    project.environment.put("BROMO_CACHE_DIR", root.toString());
    project.expect(1, "-XX:MaxCacheSize=4m");
    Check.that(!Files.exists(stale), "the unused program's cache is evicted");
    for (int run = 0; run < 6; run++) project.expect(1, "-XX:MaxCacheSize=4m");
    long total = 0;
    for (Path file : Project.filesIn(root)) total += file.equals(foreign) ? 0 : Files.size(file);
    Check.that(total < 1300 << 10, "the program keeps to about its quarter: " + total);
    Check.that(Files.exists(foreign), "a file that is not the cache's stays");
  }

  static void toolListsAndClears() throws Exception {
    tool("list").expect(0, "Main-");
    tool("clear").expect(0);
    Path root = project.folder.resolve("capped");
    Check.equal(List.of(root.resolve("notes.segment")), Project.filesIn(root));
  }

  static Child tool(String command) throws Exception {
    ProcessBuilder builder = Child.toolCommand("bromo", "cache", command);
    builder.environment().putAll(project.environment);
    return Child.run(builder);
  }

  static void missingPlacesAreNoError() throws Exception {
    project.environment.put("BROMO_CACHE_DIR", project.folder.resolve("Main.java/cache").toString());
    project.expect(1);
    ProcessBuilder homeless = project.command();
    homeless.environment().clear();
    Child.run(homeless).expect(0, "sum 1.");

    // A limit on the size of files makes writes fail as a full disk does.
    project.environment.put("BROMO_CACHE_DIR", project.folder.resolve("full").toString());
    ProcessBuilder limited = project.command("-Xlog:disable", "-XX:-UsePerfData");
    limited.command().addAll(0, List.of("sh", "-c", "ulimit -f 1; exec \"$@\"", "sh"));
    Child.run(limited).expect(0, "sum 1.");
    Check.equal(List.of(), Project.filesIn(project.folder.resolve("full")));
  }
}
