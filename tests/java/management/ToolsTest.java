// modes: default
import java.io.BufferedReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.locks.ReentrantLock;
import support.Check;
import support.Child;

/** The JDK's tools, themselves on the VM under test, look at a child process. */
public class ToolsTest {
  static String pid;

  public static void main(String[] args) throws Exception {
    Process target = Child.javaCommand("-XX:NewRatio=3", "-Dcolour=red", "ToolsTest$Target").start();
    pid = String.valueOf(target.pid());
    Path counters = Path.of("/tmp/hsperfdata_" + System.getProperty("user.name"), pid);
    try (BufferedReader lines = target.inputReader()) {
      Check.equal("ready", lines.readLine());
      while (!Files.exists(counters)) Thread.sleep(10);
      countersNameTheProcessAndCountItsCollections();
      stackShowsFramesAndLocks();
      histogramCountsInstances();
      flagsAndPropertiesAreShown();
      badCommandsAreRefused();
      heapDumpIsPrivateAndNeverReplacesAFile();
    } finally {
      target.getOutputStream().close();
    }
    Check.equal(0, target.waitFor());
    Check.that(!Files.exists(counters), "the counters are removed at exit");
    Check.that(!Files.exists(Path.of("/tmp/.java_pid" + pid)), "the socket is removed at exit");
  }

  static void countersNameTheProcessAndCountItsCollections() throws Exception {
    Child.tool("jps", "-l").expect(0, pid + " ToolsTest$Target", "sun.tools.jps.Jps");
    String[] table = Child.tool("jstat", "-gccause", pid).expect(0).output().split("\n");
    Check.contains("YGC", table[0]);
    Check.contains("System.gc()", table[1]);
    String own = Child.tool("jstat", "-class", "0").expect(0).output();
    Check.that(!own.contains("-"), "a tool that has just started has every figure: " + own);
  }

  static void stackShowsFramesAndLocks() throws Exception {
    Child.tool("jstack", "-l", pid)
        .expect(0, "at ToolsTest$Target.main(ToolsTest.java:", "ReentrantLock$NonfairSync)");
  }

  static void histogramCountsInstances() throws Exception {
    String table = Child.tool("jmap", "-histo:live", pid).expect(0).output();
    Check.that(table.matches("(?s).* 1234 +\\d+  ToolsTest\\$Target\n.*"), table);
  }

  static void flagsAndPropertiesAreShown() throws Exception {
    Child.tool("jinfo", pid).expect(0, "colour=red", "-XX:NewRatio=3", "java_command: ToolsTest");
    Child.tool("jinfo", "-flag", "+HeapDumpOnOutOfMemoryError", pid).expect(0);
    Child.tool("jcmd", pid, "VM.flags").expect(0, "-XX:+HeapDumpOnOutOfMemoryError");
  }

  static void badCommandsAreRefused() throws Exception {
    Check.contains("Unknown diagnostic command", Child.tool("jcmd", pid, "No.such").output());
    Check.contains("'filename' is mandatory", Child.tool("jcmd", pid, "GC.heap_dump").output());
  }

  static void heapDumpIsPrivateAndNeverReplacesAFile() throws Exception {
    Path dump = Path.of("target.hprof").toAbsolutePath();
    Child.tool("jcmd", pid, "GC.heap_dump", dump.toString()).expect(0, "Heap dump file created");
    Check.equal("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(dump)));
    Child.tool("jmap", "-dump:file=" + dump, pid).expect(0, "File exists");
  }

  static class Target {
    static final Target[] INSTANCES = new Target[1234];
    static final ReentrantLock LOCK = new ReentrantLock();

    public static void main(String[] args) throws Exception {
      for (int i = 0; i < INSTANCES.length; i++) INSTANCES[i] = new Target();
      LOCK.lock();
      System.gc();
      System.out.println("ready");
      System.in.read();
    }
  }
}
