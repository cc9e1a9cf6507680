// releases: 17 25
// modes: default
// flags: -Djdk.attach.allowAttachSelf --add-exports=jdk.attach/sun.tools.attach=ALL-UNNAMED -XX:+UseSerialGC -Xbatch
import com.sun.tools.attach.AttachOperationFailedException;
import com.sun.tools.attach.VirtualMachine;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Pattern;
import javax.management.MBeanOperationInfo;
import javax.management.ObjectName;
import support.Check;

/** The commands of jcmd, sent to this VM through its own attach socket. */
public class CommandsTest {
  static VirtualMachine self;

  public static void main(String[] args) throws Throwable {
    self = VirtualMachine.attach(Long.toString(ProcessHandle.current().pid()));
    processIsDescribed();
    onlyTheFlagsOfHeapDumpsChange();
    collectionFreesObjectsAndFinalizersRun();
    heapAndClassesAreCounted();
    compiledCodeIsListed();
    threadsAreDumped();
    badArgumentsAreNamed();
    beanOffersNothingThatWritesOrListens();
  }

  /** Checks that the reply holds each of the regular expressions. */
  static String run(String command, String... patterns) throws Throwable {
    var execute = self.getClass().getMethod("executeJCmd", String.class);
    try (var reply = (InputStream) execute.invoke(self, command)) {
      // JDK 17's stream ends too soon if it is read into the middle of an array, as readAllBytes does.
      var bytes = new ByteArrayOutputStream();
      reply.transferTo(bytes);
      String text = bytes.toString();
      for (String pattern : patterns) {
        Check.that(Pattern.compile(pattern).matcher(text).find(), pattern + " is in:\n" + text);
      }
      return text;
    } catch (InvocationTargetException wrapper) {
      throw wrapper.getCause();
    }
  }

  static void refused(String command, String reason) {
    Throwable refusal = Check.thrown(AttachOperationFailedException.class, () -> run(command));
    Check.contains(reason, refusal.getMessage());
  }

  static void processIsDescribed() throws Throwable {
    run("VM.version", "Bromo 64-Bit Server VM", "JDK " + System.getProperty("java.version"));
    run("VM.uptime", "^\\d+\\.\\d{3} s");
    run("VM.command_line", "jvm_args: .*-XX:\\+UseSerialGC", "java_command: CommandsTest");
    run("VM.dynlibs", "/lib/server/libjvm.so");
    System.setProperty("colour", "red");
    run("VM.system_properties", "colour=red");
    run("ManagementAgent.stop");
    run("ManagementAgent.status", "Agent: disabled");
  }

  static void onlyTheFlagsOfHeapDumpsChange() throws Throwable {
    run("VM.set_flag HeapDumpPath 'my dumps'");
    run("VM.flags", "-XX:HeapDumpPath=my dumps");
    run("VM.flags -all", "SurvivorRatio += 8 ");
    refused("VM.set_flag SurvivorRatio 2", "cannot be changed");
    refused("VM.set_flag HeapDumpGzipLevel 10", "outside the allowed range");
  }

  static class Finalized {
    static final CountDownLatch DONE = new CountDownLatch(1);

    @Override
    @SuppressWarnings({"deprecation", "removal"})
    protected void finalize() {
      DONE.countDown();
    }
  }

  static void collectionFreesObjectsAndFinalizersRun() throws Throwable {
    Reference<Object> weak = new WeakReference<>(new Finalized());
    run("GC.run");
    Check.that(weak.refersTo(null), "it was collected");
    run("GC.run_finalization");
    Finalized.DONE.await();
    run("GC.finalizer_info", "No instances");
  }

  record Counted() {}

  static void heapAndClassesAreCounted() throws Throwable {
    List<Counted> kept = List.of(new Counted(), new Counted(), new Counted());
    run("GC.class_histogram", " 3 +24  CommandsTest.Counted", "Total");
    Reference.reachabilityFence(kept);
    run("GC.heap_info", "Eden Space +total \\d+K, used \\d+K", "Tenured Gen", "Metaspace");
    run("VM.classloader_stats", "'app'", "Total = \\d");
  }

  static int hot(int number) {
    return number * 3;
  }

  static void compiledCodeIsListed() throws Throwable {
    for (int i = 0; i < 1000; i++) hot(i);
    run("Compiler.codelist", "(quick|optimised) CommandsTest.hot\\(I\\)I");
    run("Compiler.codecache", "size=\\d+Kb used=[1-9]\\d*Kb", "quick=[1-9]");
  }

  static synchronized void threadsAreDumped() throws Throwable {
    run("Thread.print", "at CommandsTest.threadsAreDumped.*\n\t- locked .*Class for CommandsTest");
    String toFile = "Thread.dump_to_file -format=json threads.json";
    if (Runtime.version().feature() < 21) {
      refused(toFile, "needs JDK 21");
    } else {
      run(toFile);
      Check.contains("threadsAreDumped", Files.readString(Path.of("threads.json")));
    }
  }

  static void badArgumentsAreNamed() {
    refused("GC.run now", "Unknown argument 'now'");
    refused("Thread.print -l=perhaps", "-l must be true or false");
    refused("VM.set_flag HeapDumpPath", "'value' is mandatory");
  }

  static void beanOffersNothingThatWritesOrListens() throws Exception {
    var server = ManagementFactory.getPlatformMBeanServer();
    var bean = new ObjectName("com.sun.management:type=DiagnosticCommand");
    Check.contains("Bromo", (String) server.invoke(bean, "vmVersion", null, null));
    for (MBeanOperationInfo operation : server.getMBeanInfo(bean).getOperations()) {
      String name = operation.getName();
      Check.that(!name.matches("(?i).*(dump|agent|setFlag|debugging).*"), name + " is not offered");
    }
  }
}
