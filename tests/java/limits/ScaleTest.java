// modes: default
// flags: -Xmx1g
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Label;
import support.Check;
import support.Classes;

/**
 * Programs far larger than usual, in each of the ways that docs/limits.md names. For measuring, it
 * runs one job at any size: {@code ScaleTest jars 200}.
 */
public class ScaleTest {
  public static void main(String[] args) throws Throwable {
    if (args.length > 0) {
      runOne(args[0], Integer.parseInt(args[1]));
      return;
    }
    manyClassesInOneLoader(100_000);
    manyJars(2_000);
    methodOfSize(65_535);
    listTooLongForRecursion(10_000_000);
    manyThreads(10_000);
  }

  static void runOne(String job, int size) throws Throwable {
    switch (job) {
      case "classes" -> manyClassesInOneLoader(size);
      case "jars" -> manyJars(size);
      case "method" -> methodOfSize(size);
      case "list" -> listTooLongForRecursion(size);
      case "threads" -> manyThreads(size);
      default -> throw new IllegalArgumentException(job);
    }
  }

  static ClassWriter classReturning(int number) {
    ClassWriter writer = Classes.begin("C" + number, "java/lang/Object");
    Classes.staticMethod(writer, "number", "()I", code -> {
      code.visitLdcInsn(number);
      code.visitInsn(IRETURN);
    });
    return writer;
  }

  static void manyClassesInOneLoader(int count) throws Throwable {
    Classes loader = new Classes();
    for (int i = 0; i < count; i++) loader.define(classReturning(i));
    for (int i = 0; i < count; i += 100) {
      Check.equal(i, Classes.call(Class.forName("C" + i, true, loader), "number"));
    }
  }

  static void manyJars(int count) throws Throwable {
    URL[] jars = new URL[count];
    for (int i = 0; i < count; i++) {
      Path jar = Path.of(i + ".jar");
      try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
        out.putNextEntry(new JarEntry("C" + i + ".class"));
        out.write(classReturning(i).toByteArray());
      }
      jars[i] = jar.toUri().toURL();
    }
    try (var loader = new URLClassLoader(jars)) {
      for (int i = count - 1; i >= 0; i -= 10) {
        Check.equal(i, Classes.call(loader.loadClass("C" + i), "number"));
      }
    }
  }

  /** Each step is seven bytes: {@code if (x != 0) x++}. */
  static void methodOfSize(int bytes) throws Throwable {
    int steps = (bytes - 2) / 7;
    ClassWriter writer = Classes.begin(V1_5, ACC_PUBLIC, "Large", "java/lang/Object");
    Classes.staticMethod(writer, "count", "(I)I", code -> {
      for (int i = 0; i < steps; i++) {
        Label next = new Label();
        code.visitVarInsn(ILOAD, 0);
        code.visitJumpInsn(IFEQ, next);
        code.visitIincInsn(0, 1);
        code.visitLabel(next);
      }
      code.visitVarInsn(ILOAD, 0);
      code.visitInsn(IRETURN);
    });
    Class<?> large = new Classes().define(writer);
    for (int i = 1; i < 5_000; i++) Check.equal(i + steps, Classes.call(large, "count", i));
  }

  record Node(Node next) {}

  static void listTooLongForRecursion(int length) {
    Node head = null;
    for (int i = 0; i < length; i++) head = new Node(head);
    System.gc();
    int found = 0;
    for (; head != null; head = head.next) found++;
    Check.equal(length, found);
  }

  static void manyThreads(int count) throws Exception {
    CountDownLatch go = new CountDownLatch(1);
    AtomicInteger finished = new AtomicInteger();
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      threads.add(new Thread(() -> {
        try {
          go.await();
          finished.incrementAndGet();
        } catch (InterruptedException e) {
          throw new AssertionError(e);
        }
      }));
    }
    threads.forEach(Thread::start);
    System.gc();
    go.countDown();
    for (Thread thread : threads) thread.join();
    Check.equal(count, finished.get());
  }
}
