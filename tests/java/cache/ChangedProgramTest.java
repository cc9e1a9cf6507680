// modes: default
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import support.Check;

/** Cached code never outlives what it was compiled from. */
public class ChangedProgramTest {
  static final String CALLS_LIBRARY = "class Work { static int step(int i) { return Library.value(); } }";

  public static void main(String[] args) throws Exception {
    inlinedMethodChangesInAJarOfTheSameSizeAndTime();
    classPathIsReordered();
    overridingClassAppears();
    profiledClassIsOnlyLoaded();
    profiledClassBecomesUnloadable();
    superclassChanges();
    sameBytesAreInTwoLoaders();
    cachedCodeRunsNoInitializerEarly();
  }

  static String library(int value) {
    return "class Library { static int value() { return " + value + "; } }";
  }

  static void inlinedMethodChangesInAJarOfTheSameSizeAndTime() throws Exception {
    Project project = new Project("jar", CALLS_LIBRARY, library(1));
    Path jar = project.pack(project.folder.resolve("classes"), "program.jar");
    project.classPath = jar.toString();
    project.warm(1);
    long size = Files.size(jar);
    FileTime time = Files.getLastModifiedTime(jar);
    project.pack(project.compile("classes", library(2)), "program.jar");
    Files.setLastModifiedTime(jar, time);
    Check.equal(size, Files.size(jar));
    project.warm(2);
  }

  static void classPathIsReordered() throws Exception {
    Project project = new Project("order", CALLS_LIBRARY, library(1));
    Path first = project.pack(project.folder.resolve("classes"), "first.jar");
    Path second = project.pack(project.compile("other", library(2)), "second.jar");
    project.classPath = first + ":" + second;
    project.warm(1);
    project.classPath = second + ":" + first;
    project.expect(2);
  }

  static void overridingClassAppears() throws Exception {
    Project project = new Project("override", "class Base { int value() { return 1; } }", """
        class Work {
          static Base base = new Base();
          static int step(int i) { return base.value(); }
          static {
            try {
              base = (Base) Class.forName("Derived").getDeclaredConstructor().newInstance();
            } catch (ReflectiveOperationException absent) {
            }
          }
        }""");
    project.warm(1);
    project.compile("classes", "class Derived extends Base { int value() { return 2; } }");
    project.expect(2);
  }

  static void profiledClassIsOnlyLoaded() throws Exception {
    Project project = new Project("profile", "interface Source { int value(); }",
        "class One implements Source { public int value() { return 1; } }",
        "class Two implements Source { public int value() { return 2; } }", """
        class Work {
          static Source source = Boolean.getBoolean("two") ? new Two() : new One();
          static Class<?> loaded = One.class;
          static int step(int i) { return source.value(); }
        }""");
    project.warm(1);
    project.expect(2, "-Dtwo=true");
  }

  /** Once One is unloaded, Three takes its address, and must not run the body of One. */
  static void profiledClassBecomesUnloadable() throws Exception {
    Project project = new Project("unloadable", """
        import java.net.*;
        import java.util.function.IntSupplier;
        class Work {
          static int swapAt = Integer.getInteger("swapAt", -1);
          static IntSupplier source = load("One");
          static int step(int i) {
            if (i == swapAt) swap();
            return source.getAsInt();
          }
          static void swap() {
            source = null;
            System.gc();
            source = load("Three");
          }
          static IntSupplier load(String name) {
            try {
              URL[] path = {new java.io.File("unloadable/plugins").toURI().toURL()};
              return (IntSupplier) new URLClassLoader(path).loadClass(name).getConstructor().newInstance();
            } catch (ReflectiveOperationException | MalformedURLException cause) {
              throw new AssertionError(cause);
            }
          }
        }""");
    String plugin = "public class %s implements java.util.function.IntSupplier { public int getAsInt() { return %d; } }";
    Path plugins = project.compile("plugins", plugin.formatted("One", 1), plugin.formatted("Three", 3));
    String withoutPlugins = project.classPath;
    project.classPath += ":" + plugins;
    project.warm(1);
    project.classPath = withoutPlugins;
    project.expect(2, "-DswapAt=100000");
  }

  static void superclassChanges() throws Exception {
    Project project = new Project("super", "class Base { int first = 1; }", """
        class Work extends Base {
          static Work only = new Work();
          int second = 10;
          static int step(int i) { return only.first + only.second; }
        }""");
    project.warm(11);
    project.compile("classes", "class Base { long before = 100, more = 200; int first = 2; }");
    project.expect(12);
  }

  static void sameBytesAreInTwoLoaders() throws Exception {
    Project project = new Project("loaders", """
        public class Copy implements java.util.function.IntSupplier {
          static final Object VALUE = Copy.class.getClassLoader().getName();
          static int value = VALUE.toString().length();
          public int getAsInt() { return value; }
        }""", """
        import java.net.*;
        import java.util.function.IntSupplier;
        class Work {
          static IntSupplier first = load(System.getProperty("first")), second = load("four");
          static int step(int i) { return first.getAsInt() * 10 + second.getAsInt(); }
          static IntSupplier load(String name) {
            URL[] path = {Work.class.getProtectionDomain().getCodeSource().getLocation()};
            try {
              return (IntSupplier) new URLClassLoader(name, path, null).loadClass("Copy").newInstance();
            } catch (ReflectiveOperationException cause) {
              throw new AssertionError(cause);
            }
          }
        }""");
    project.warm(14, "-Dfirst=a");
    project.expect(24, "-Dfirst=ab");
  }

  /** Quiet has no initialiser and Near is initialised, yet initialising Quiet runs that of Far. */
  static void cachedCodeRunsNoInitializerEarly() throws Exception {
    Project project = new Project("early", """
        class Work {
          static boolean isWanted = Boolean.getBoolean("wanted");
          static int initializers = Near.ZERO;
          static Object made;
          static int step(int i) {
            if (isWanted) made = new Quiet();
            return 10 * initializers;
          }
        }""",
        "interface Far { int ORDER = Work.initializers++; default void m() {} }",
        "interface Near extends Far { int ZERO = Quiet.class.getDeclaredFields().length; }",
        "class Quiet implements Near {}");
    project.warm(10, "-Dwanted=true");
    project.expect(0);
  }
}
