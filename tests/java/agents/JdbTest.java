import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import support.Check;
import support.Child;

// releases: 17 21 25
// modes: default
/** Types into jdb, which stops inside a hot inlined method, changes a local and swaps the class. */
public class JdbTest {
  static Reader screen;
  static Writer keyboard;

  public static void main(String[] args) throws Exception {
    Files.write(Path.of("new.class"), ClassFiles.replace(ClassFiles.of("Debuggee"), "ver-A", "ver-B"));
    String agent = "-agentlib:jdwp=transport=dt_socket,server=y,address=127.0.0.1:0";
    Process program =
        Child.javaCommand("-Xbatch", "-Xlog:jit+inlining:file=inlining.log", agent, "Debuggee").start();
    String port = program.inputReader().readLine().replaceAll("\\D", "");
    Process jdb = Child.toolCommand("jdb", "-attach", "127.0.0.1:" + port).redirectErrorStream(true).start();
    try {
      screen = jdb.inputReader();
      keyboard = jdb.outputWriter();
      debug();
      Check.equal("outer: 142, ver-B", program.inputReader().readLine());
      Check.equal(0, program.waitFor());
    } finally {
      jdb.destroyForcibly();
      program.destroyForcibly();
    }
  }

  static void debug() throws IOException {
    readUntil("main[1] ");
    type("stop in Debuggee.warm", "Deferring breakpoint");
    type("cont", "Debuggee.warm()");
    Check.that(Files.readAllLines(Path.of("inlining.log")).stream().anyMatch(line -> line.matches(".*Debuggee.inner .*: inlined")), "it is inlined");
    type("stop in Debuggee.inner", "Set breakpoint");
    type("cont", "Debuggee.inner()");
    type("print value", "value = -1");
    type("set value = 21", "= 21");
    type("step", "Step completed");
    type("print doubled", "doubled = 42");
    type("redefine Debuggee new.class", "");
    keyboard.append("cont\n").flush();
  }

  /** Waits for the answer, and then for the prompt. */
  static void type(String command, String answer) throws IOException {
    keyboard.append(command + "\n").flush();
    readUntil(answer);
    readUntil("main[1] ");
  }

  static void readUntil(String text) throws IOException {
    StringBuilder shown = new StringBuilder();
    while (shown.indexOf(text) < 0) {
      int next = screen.read();
      Check.that(next >= 0, "jdb shows " + text + ", not only " + shown);
      shown.append((char) next);
    }
  }
}
