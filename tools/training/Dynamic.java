import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.*;
import java.util.function.Supplier;

/** Class loading, reflection and method handles. */
class Dynamic {
  @Retention(RetentionPolicy.RUNTIME)
  @interface Label {
    String value();
  }

  @Label("values")
  public List<String> values = new ArrayList<>();

  @Label("twice")
  public static int twice(int value) {
    return value * 2;
  }

  static long use(int seed) throws Exception {
    try {
      return loaders() + reflection(seed) + handles(seed);
    } catch (Throwable thrown) {
      throw new ReflectiveOperationException(thrown);
    }
  }

  static int loaders() throws Exception {
    URL[] path = {Dynamic.class.getProtectionDomain().getCodeSource().getLocation()};
    try (var loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
      int total = Collections.list(loader.getResources("META-INF/MANIFEST.MF")).size();
      for (String name : List.of("Data", "Data$Item", "Text", "Storage", "java.util.List", "Absent")) {
        try (var bytes = loader.getResourceAsStream(name + ".class")) {
          total += Class.forName(name, false, loader).getSimpleName().length();
          total += bytes == null ? 0 : bytes.readAllBytes().length;
        } catch (ClassNotFoundException expected) {
          total++;
        }
      }
      return total + (int) ServiceLoader.load(Runnable.class, loader).stream().count();
    }
  }

  static int reflection(int seed) throws Exception {
    int total = 0;
    for (Method method : ArrayList.class.getMethods()) {
      total += method.getGenericParameterTypes().length + method.getAnnotations().length;
    }
    Field field = Dynamic.class.getDeclaredField("values");
    field.setAccessible(true);
    field.set(Dynamic.class.getDeclaredConstructor().newInstance(), List.of());
    Supplier<?> proxy = (Supplier<?>) Proxy.newProxyInstance(Dynamic.class.getClassLoader(),
        new Class<?>[] {Supplier.class}, (self, method, arguments) -> method.getName());
    // Over all rounds, often enough that the library makes its own accessors.
    for (int i = 0; i < 20; i++) {
      total += (Integer) Dynamic.class.getMethod("twice", int.class).invoke(null, seed);
      total += ((List<?>) field.get(Dynamic.class.getDeclaredConstructor().newInstance())).size();
    }
    return total + field.getAnnotation(Label.class).value().length() + proxy.get().hashCode();
  }

  static int handles(int seed) throws Throwable {
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    MethodHandle twice = lookup.findStatic(Dynamic.class, "twice", MethodType.methodType(int.class, int.class));
    MethodHandle length = lookup.findVirtual(String.class, "length", MethodType.methodType(int.class));
    Object doubled = MethodHandles.filterReturnValue(length, twice).bindTo("text").invoke();
    lookup.findVarHandle(Dynamic.class, "values", List.class).setVolatile(new Dynamic(), List.of());
    return (Integer) doubled + (int) twice.invokeExact(seed);
  }
}
