// needs: org.jruby:jruby-complete:9.4.9.0
// flags: --add-opens=java.base/sun.nio.ch=ALL-UNNAMED --add-opens=java.base/java.io=ALL-UNNAMED
// flags: -Djruby.compile.invokedynamic=true -Djruby.jit.background=false -Dfile.encoding=UTF-8
import org.jruby.embed.PathType;
import org.jruby.embed.ScriptingContainer;

/** JRuby interprets jruby/tour.rb, and compiles its hot methods to classes full of invokedynamic. */
public class JRuby {
  public static void main(String[] args) {
    ScriptingContainer ruby = new ScriptingContainer();
    ruby.runScriptlet(PathType.CLASSPATH, "tour.rb");
    ruby.terminate();
  }
}
