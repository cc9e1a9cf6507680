import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Strings and regular expressions. */
public class Texts {
  private final String[] words = Data.words(1000);
  private final String[] equalWords = Data.words(1000);
  private final String text = Data.text(8000);
  private final String wideText = text.replace('q', '\u03bb');
  private final Object[] kept = new Object[1000];
  private final Pattern pair = Pattern.compile("\\b([a-m]\\w+) (\\w*[xyz])\\b");

  public long equalsShort() {
    long count = 0;
    for (int i = 0; i < words.length; i++) {
      if (words[i].equals(equalWords[i]) && !words[i].equals(equalWords[i ^ 1])) count++;
    }
    return count;
  }

  public long compareShort() {
    long sum = 0;
    for (int i = 0; i < words.length; i++) sum += words[i].compareTo(equalWords[i ^ 1]);
    return sum;
  }

  public long indexOfCharShort() {
    long sum = 0;
    for (String word : words) sum += word.indexOf('e');
    return sum;
  }

  public long indexOfShort() {
    long sum = 0;
    for (String word : words) sum += word.indexOf("th");
    return sum;
  }

  public long indexOfLong() {
    return text.indexOf("needle") + text.indexOf('#') + wideText.indexOf("needle");
  }

  public long startsAndEnds() {
    long count = 0;
    for (int i = 0; i < words.length; i++) {
      if (words[i].startsWith(equalWords[i]) && words[i].endsWith(equalWords[i])) count++;
    }
    return count;
  }

  public long switchOnString() {
    long sum = 0;
    for (String word : words) {
      sum +=
          switch (word.substring(0, 1)) {
            case "a", "e", "i", "o", "u" -> 1;
            case "y" -> 2;
            default -> 3;
          };
    }
    return sum;
  }

  public long hashFresh() {
    long sum = 0;
    for (int i = 0; i < 200; i++) sum += text.substring(i, 2 * i).hashCode();
    return sum;
  }

  public long concatenate() {
    for (int i = 0; i < words.length; i++) kept[i] = words[i] + '=' + i + ";";
    return kept[999].hashCode();
  }

  public long buildLong() {
    var builder = new StringBuilder();
    for (int i = 0; i < words.length; i++) builder.append(words[i]).append(' ').append(i);
    return builder.toString().length();
  }

  public long buildShort() {
    for (int i = 0; i < words.length; i++) {
      kept[i] = new StringBuilder().append(words[i]).append(": ").append(i).toString();
    }
    return kept[999].hashCode();
  }

  public long scanChars() {
    long letters = 0;
    for (int i = 0; i < text.length(); i++) {
      if (Character.isLetter(wideText.charAt(i))) letters += text.charAt(i);
    }
    return letters;
  }

  public long splitAndJoin() {
    return String.join(", ", text.split(" ")).length();
  }

  public long replaceAndCase() {
    return text.replace("ab", "ba").replace('e', '3').toUpperCase(Locale.ROOT).charAt(77);
  }

  public long charArrays() {
    for (int i = 0; i < words.length; i++) kept[i] = new String(words[i].toCharArray());
    return kept[999].hashCode();
  }

  public long utf8Ascii() {
    return new String(text.getBytes(UTF_8), UTF_8).length();
  }

  public long utf8Wide() {
    return new String(wideText.getBytes(UTF_8), UTF_8).length();
  }

  public long intern() {
    long same = 0;
    for (int i = 0; i < words.length; i++) {
      if (words[i].intern() == equalWords[i].intern()) same++;
    }
    return same;
  }

  public long regexFind() {
    long sum = 0;
    for (Matcher matcher = pair.matcher(text); matcher.find(); ) sum += matcher.group(2).length();
    return sum;
  }

  public long regexCompile() {
    long count = 0;
    for (int i = 0; i < 100; i++) count += words[i].replaceAll("[aeiou]+|x$", "_").length();
    return count;
  }
}
