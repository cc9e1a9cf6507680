import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.text.Collator;
import java.text.MessageFormat;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Properties;
import java.util.Scanner;
import java.util.StringTokenizer;
import java.util.TreeSet;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import org.xml.sax.InputSource;

/** Parts of the class library that programs use in passing. */
public class Utilities {
  private final String[] words = Data.words(200);
  private final String text = Data.text(2000);
  private final String accented = text.replace('e', '\u00e9').replace('o', '\u014d');
  private final byte[] bytes = Data.bytes(2000);
  private final String digits = Arrays.toString(Data.ints(200, 100_000)).replaceAll("\\D", " ");
  private final String xml = "<all><a b='c'>" + String.join("</a><a b='c'>", words) + "</a></all>";
  private final DocumentBuilder parser = DocumentBuilderFactory.newInstance().newDocumentBuilder();
  private final Collator collator = Collator.getInstance(Locale.ROOT);
  private final ByteArrayOutputStream deflated = new ByteArrayOutputStream();

  public Utilities() throws Exception {
    try (var out = new DeflaterOutputStream(deflated)) {
      out.write(Data.bytes(20_000));
    }
  }

  public long scanner() {
    long sum = 0;
    for (var scanner = new Scanner(digits); scanner.hasNextInt(); ) sum += scanner.nextInt();
    return sum;
  }

  public long tokenizer() {
    long sum = 0;
    for (var tokens = new StringTokenizer(text); tokens.hasMoreTokens(); ) sum += tokens.nextToken().length();
    return sum;
  }

  public long characterClasses() {
    return accented.codePoints().filter(Character::isLetter).map(Character::toUpperCase).sum();
  }

  public long ignoringCase() {
    var set = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Collections.addAll(set, words);
    return set.size() + (text.equalsIgnoreCase(accented) ? 1 : 0);
  }

  public long collate() {
    long sum = 0;
    for (int i = 1; i < words.length; i++) sum += collator.compare(words[i - 1], words[i]);
    return sum;
  }

  public long normalise() {
    return Normalizer.normalize(accented, Normalizer.Form.NFD).length();
  }

  public long editBuilder() {
    var builder = new StringBuilder(text).reverse();
    for (int i = 0; i < words.length; i++) builder.insert(5 * i, words[i]).deleteCharAt(i);
    return builder.lastIndexOf(words[0]);
  }

  public long repeatAndStrip() {
    long sum = 0;
    for (String word : words) sum += (" ".repeat(3) + word.repeat(4) + " ").strip().length();
    return sum;
  }

  public long searchBackwards() {
    return text.lastIndexOf('#') + accented.lastIndexOf("##") + (text.contains("zzzz") ? 1 : 0);
  }

  public long hexadecimal() {
    return Data.sample(HexFormat.of().parseHex(HexFormat.of().formatHex(bytes)));
  }

  public long otherCharsets() {
    byte[] wide = accented.getBytes(StandardCharsets.UTF_16LE);
    return new String(wide, StandardCharsets.UTF_16LE).length();
  }

  public long addresses() {
    long sum = 0;
    for (int i = 0; i < 50; i++) {
      String query = URLEncoder.encode(words[i] + " & more", StandardCharsets.UTF_8);
      sum += URI.create("file:/a/b/?q=" + query).resolve("../" + words[i]).getPath().length();
    }
    return sum;
  }

  public long paths() {
    long sum = 0;
    for (String word : words) sum += Path.of("/a/b", word).resolve("../c").normalize().getNameCount();
    return sum;
  }

  public long properties() throws Exception {
    var properties = new Properties();
    properties.load(new StringReader(String.join("=value\n", words)));
    var out = new StringWriter();
    properties.store(out, null);
    return properties.size();
  }

  public long parseXml() throws Exception {
    return parser.parse(new InputSource(new StringReader(xml))).getElementsByTagName("a").getLength();
  }

  public long logRecords() {
    long sum = 0;
    for (int i = 0; i < 20; i++) {
      var record = new LogRecord(Level.INFO, MessageFormat.format("{0} and {1}", words[i], "more"));
      sum += record.getMessage().length() + (record.getSourceMethodName() == null ? 0 : 1);
    }
    return sum;
  }

  public long inflate() throws Exception {
    try (var in = new InflaterInputStream(new ByteArrayInputStream(deflated.toByteArray()))) {
      return Data.sample(in.readAllBytes());
    }
  }

  public long bytesOneByOne() {
    var in = new ByteArrayInputStream(bytes);
    var out = new ByteArrayOutputStream();
    for (int each; (each = in.read()) >= 0; ) out.write(each);
    return out.size();
  }
}
