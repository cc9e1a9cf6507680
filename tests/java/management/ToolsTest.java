// releases: 17 25
// modes: default
// flags: -Dtools=own
// flags: -Dtools=stock
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import java.util.zip.GZIPInputStream;
import jdk.internal.access.SharedSecrets;
import support.Check;
import support.Child;

/** The JDK's tools look at a child process, both from the VM under test and from its host JDK. */
public class ToolsTest {
  static String pid;

  public static void main(String[] args) throws Exception {
    // With a collector named, idling causes no collection. With -Xbatch, no compilation is overtaken.
    Process target = Child.javaCommand("-XX:+UseParallelGC", "-Xbatch", "-XX:NewRatio=3", "-Dcolour=red",
        "ToolsTest$Target").start();
    pid = String.valueOf(target.pid());
    Path counters = Path.of("/tmp/hsperfdata_" + System.getProperty("user.name"), pid);
    try (BufferedReader lines = target.inputReader()) {
      Check.equal("ready", lines.readLine());
      while (!hasSampledTheCollection(counters)) Thread.sleep(10);
      countersNameTheProcessAndCountItsCollections();
      stackShowsFramesAndLocks();
      histogramCountsInstances();
      flagsAndPropertiesAreShown();
      loadersAndFinalizersAreCounted();
      everyCommandHasHelp();
      badCommandsAreRefused();
      heapDumpIsPrivateAndNeverReplacesAFile();
    } finally {
      target.getOutputStream().close();
    }
    Check.equal(0, target.waitFor());
    Check.that(!Files.exists(counters), "the counters are removed at exit");
    Check.that(!Files.exists(Path.of("/tmp/.java_pid" + pid)), "the socket is removed at exit");
  }

  /** The file is refreshed now and then, and is whole once its eighth byte is set. */
  static boolean hasSampledTheCollection(Path counters) throws IOException {
    if (!Files.exists(counters)) return false;
    String contents = Files.readString(counters, StandardCharsets.ISO_8859_1);
    return contents.contains("System.gc()") && contents.charAt(7) != 0;
  }

  static Child tool(String name, String... arguments) throws Exception {
    ProcessBuilder command = Child.toolCommand(name, arguments);
    if (System.getProperty("tools").equals("stock")) {
      String host = Files.readString(Path.of(System.getProperty("java.home"), ".bromo-home"));
      command.command().set(0, host.strip() + "/bin/" + name);
    }
    return Child.run(command);
  }

  /** The figure in that column of jstat's table. */
  static double figure(String option, String column) throws Exception {
    String[] rows =
        tool("jstat", "-J-Djstat.showUnsupported=true", option, pid).expect(0).output().split("\n");
    int index = List.of(rows[0].strip().split(" +")).indexOf(column);
    return Double.parseDouble(rows[1].strip().split(" +")[index]);
  }

  static void countersNameTheProcessAndCountItsCollections() throws Exception {
    tool("jps", "-l").expect(0, pid + " ToolsTest$Target", "sun.tools.jps.Jps");
    String[] table = tool("jstat", "-gccause", pid).expect(0).output().split("\n");
    Check.contains("YGC", table[0]);
    Check.contains("System.gc()", table[1]);
    Check.equal(1, figure("-gc", "FGC"));
    Check.that(figure("-gcutil", "O") > 0, "the instances were promoted");
    Check.that(figure("-gcnew", "TT") > 0, "there is a tenuring threshold");
    Check.that(figure("-class", "Loaded") > figure("-classload", "Inited"), "not all are initialised");
    Check.equal(0, figure("-compiler", "Failed"));
    String own = tool("jstat", "-class", "0").expect(0).output();
    Check.that(!own.contains("-"), "a tool that has just started has every figure: " + own);
  }

  static void stackShowsFramesAndLocks() throws Exception {
    tool("jstack", "-l", pid)
        .expect(0, "at ToolsTest$Target.main(ToolsTest.java:", "ReentrantLock$NonfairSync)");
  }

  static void histogramCountsInstances() throws Exception {
    String table = tool("jmap", "-histo:live", pid).expect(0).output();
    Check.that(table.matches("(?s).* 1234 +\\d+  ToolsTest\\$Target\n.*"), table);
    tool("jmap", "-histo:file=histogram", pid).expect(0, "file created");
    Check.contains("ToolsTest$Target", Files.readString(Path.of("histogram")));
  }

  static void flagsAndPropertiesAreShown() throws Exception {
    tool("jinfo", pid).expect(0, "colour=red", "-XX:NewRatio=3", "java_command: ToolsTest");
    tool("jinfo", "-flag", "+HeapDumpOnOutOfMemoryError", pid).expect(0);
    tool("jcmd", pid, "VM.flags").expect(0, "-XX:+HeapDumpOnOutOfMemoryError");
  }

  static void loadersAndFinalizersAreCounted() throws Exception {
    tool("jmap", "-clstats", pid).expect(0, "'bootstrap'", "'app'", "Total = 3");
    tool("jmap", "-finalizerinfo", pid).expect(0, " 2  ToolsTest$Stuck");
    tool("jcmd", pid, "VM.classloaders", "show-classes").expect(0, "        +-- 'app'", "ToolsTest$Target");
  }

  static void everyCommandHasHelp() throws Exception {
    List<String> script = tool("jcmd", pid, "help").expect(0).output().lines()
        .filter(line -> line.matches("\\w+\\.\\w+")).map(name -> "help " + name).toList();
    Files.write(Path.of("script"), script);
    tool("jcmd", pid, "-f", "script").expect(0, "Syntax : GC.heap_dump [options] <filename>", "Syntax : VM.version");
    tool("jcmd", pid, "VM.info").expect(0, "Bromo", "Metaspace", "SIGSEGV: handled in", "libjava.so");
  }

  static void badCommandsAreRefused() throws Exception {
    Check.contains("Unknown diagnostic command", tool("jcmd", pid, "No.such").output());
    Check.contains("'filename' is mandatory", tool("jcmd", pid, "GC.heap_dump").output());
  }

  static void heapDumpIsPrivateAndNeverReplacesAFile() throws Exception {
    Path dump = Path.of("target.hprof").toAbsolutePath();
    tool("jcmd", pid, "GC.heap_dump", dump.toString()).expect(0, "Heap dump file created");
    Check.equal("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(dump)));
    tool("jmap", "-dump:file=" + dump, pid).expect(0, "File exists");
    Child.run(new ProcessBuilder("mkfifo", "pipe")).expect(0);
    tool("jcmd", pid, "GC.heap_dump", "-overwrite", "pipe").expect(0, "File exists");
    tool("jmap", "-dump:gz=1,file=dump.gz", pid).expect(0, "Heap dump file created");
    try (var unpacked = new GZIPInputStream(Files.newInputStream(Path.of("dump.gz")))) {
      Check.that(new HeapDumpTest.Dump(unpacked.readAllBytes()).firstInstances.containsKey("ToolsTest$Target"), "the compressed dump is whole");
    }
    tool("jmap", "-dump:gz=10,file=other.gz", pid).expect(1, "out of range");
  }

  /** The first one holds up the finaliser thread, so that the others wait. */
  static class Stuck {
    static final Semaphore STARTED = new Semaphore(0);

    @Override
    @SuppressWarnings({"deprecation", "removal"})
    protected void finalize() throws InterruptedException {
      STARTED.release();
      Thread.sleep(Long.MAX_VALUE);
    }
  }

  static class Target {
    static final Target[] INSTANCES = new Target[1234];
    static final ReentrantLock LOCK = new ReentrantLock();

    public static void main(String[] args) throws Exception {
      for (int i = 0; i < INSTANCES.length; i++) INSTANCES[i] = new Target();
      LOCK.lock();
      for (int i = 0; i < 3; i++) new Stuck();
      System.gc();
      while (SharedSecrets.getJavaLangRefAccess().waitForReferenceProcessing()) continue;
      Stuck.STARTED.acquire();
      System.out.println("ready");
      System.in.read();
    }
  }
}
