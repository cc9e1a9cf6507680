// needs: org.python:jython-standalone:2.7.4
// flags: -Dpython.cachedir.skip=true -Dpython.console.encoding=UTF-8
import org.python.util.PythonInterpreter;

/** Jython compiles jython/tour.jy, and the modules that it imports, to classes. */
public class Jython {
  public static void main(String[] args) {
    try (var python = new PythonInterpreter()) {
      python.execfile(Jython.class.getResourceAsStream("tour.jy"), "tour.jy");
    }
  }
}
