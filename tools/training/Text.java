import java.io.StringReader;
import java.io.StringWriter;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.text.MessageFormat;
import java.text.SimpleDateFormat;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.util.*;
import java.util.logging.Logger;
import java.util.regex.*;
import javax.xml.parsers.DocumentBuilderFactory;
import org.xml.sax.InputSource;

/** Strings, formats, dates and parsers. */
class Text {
  static long use(int seed) throws Exception {
    String line = "order " + seed + ": 12 widgets at " + seed * 0.25 + " for caf\u00e9 \u2192 a.b/c";
    Logger.getLogger("training").fine(line);
    return strings(line) + patterns(line) + formats(seed) + documents(line);
  }

  static int strings(String line) {
    StringBuilder built = new StringBuilder();
    for (String word : line.split(" ")) {
      built.append(word.toUpperCase(Locale.ROOT).toLowerCase().trim().replace('.', '/')).append(',');
      if (word.startsWith("w") || word.endsWith(":") || word.equalsIgnoreCase("AT")) {
        built.append(word.substring(1)).append(word.indexOf('e')).append(word.lastIndexOf("s"));
      }
      for (char c : word.toCharArray()) built.append(Character.isLetterOrDigit(c) ? c : '_');
    }
    byte[] bytes = built.toString().replace(",", ", ").getBytes(StandardCharsets.UTF_8);
    return new String(bytes, StandardCharsets.UTF_8).hashCode() + Base64.getEncoder().encode(bytes).length
        + new StringTokenizer(line).countTokens() + new StringBuffer(line).reverse().length();
  }

  static int patterns(String line) {
    int total = line.replaceAll("\\s+", "-").length();
    Matcher numbers = Pattern.compile("(\\d+)(\\.\\d*)?|[a-z]+").matcher(line);
    while (numbers.find()) {
      if (numbers.group(1) != null) total += Integer.parseInt(numbers.group(1));
      if (numbers.group(2) != null) total += (int) Double.parseDouble(numbers.group());
    }
    return total;
  }

  static int formats(int seed) {
    ZonedDateTime time = Instant.ofEpochSecond(seed * 100_000L).atZone(ZoneId.of("Europe/Paris"));
    return String.format("%-8s %5d %.2f %x%n", "total", seed, seed / 3.0, seed).length()
        + MessageFormat.format("{0} of {1}", seed, "many").length()
        + time.plus(Duration.ofHours(seed)).format(DateTimeFormatter.ISO_DATE_TIME).length()
        + LocalDate.parse("2020-02-29").getDayOfYear()
        + new SimpleDateFormat("yyyy-MM-dd HH:mm:ss").format(new Date(seed)).length()
        + UUID.randomUUID().toString().length();
  }

  static int documents(String line) throws Exception {
    Properties properties = new Properties();
    properties.load(new StringReader("# Settings\nname = " + line + "\nsize: 3\n"));
    StringWriter trace = new StringWriter();
    new IllegalStateException(line).printStackTrace(new java.io.PrintWriter(trace));
    String xml = "<?xml version='1.0'?><a b='c'><d>" + line + "</d><!-- e --></a>";
    var document = DocumentBuilderFactory.newInstance().newDocumentBuilder()
        .parse(new InputSource(new StringReader(xml)));
    return properties.size() + trace.toString().length()
        + document.getDocumentElement().getTextContent().length()
        + URI.create("file:/a/b/../c?d=e").normalize().toURL().getPath().length();
  }
}
