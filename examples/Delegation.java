import java.lang.reflect.Proxy;

/**
 * A loader asks its parent first, and its classes go when it does. Run it under `bromo inspect`,
 * and open the Classes view.
 */
public class Delegation {
  static class Plugin extends ClassLoader {
    Plugin(String name) {
      super(name, ClassLoader.getSystemClassLoader());
    }
  }

  public static void main(String[] args) throws Exception {
    for (String name : new String[] {"java.lang.String", "java.sql.Date", "com.sun.tools.javac.Main"}) {
      ClassLoader definer = new Plugin("first").loadClass(name).getClassLoader();
      System.out.println(name + " came from " + (definer == null ? "bootstrap" : definer.getName()));
    }
    for (int version = 1; ; version++) {
      Class<?>[] interfaces = {Runnable.class};
      Object proxy = Proxy.newProxyInstance(new Plugin("v" + version), interfaces, (p, m, a) -> null);
      System.gc(); // Unloads the class of the plugin before.
      Thread.sleep(2000);
      ((Runnable) proxy).run();
    }
  }
}
