import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.SimpleDateFormat;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Date;
import java.util.Locale;
import java.util.UUID;

/** Numbers, dates and times, to and from text. */
public class Formats {
  private final int[] numbers = Data.ints(1000, Integer.MAX_VALUE);
  private final double[] reals = Data.doubles(100);
  private final ZoneId zone = ZoneId.of("Europe/Paris");
  private final SimpleDateFormat oldFormat = new SimpleDateFormat("yyyy-MM-dd HH:mm", Locale.ROOT);
  private final DecimalFormat money =
      new DecimalFormat("#,##0.00", DecimalFormatSymbols.getInstance(Locale.ROOT));

  public long integers() {
    long sum = 0;
    for (int number : numbers) sum += Long.parseLong(Integer.toString(number));
    return sum;
  }

  public long doubles() {
    double sum = 0;
    for (double real : reals) sum += Double.parseDouble(Double.toString(real));
    return (long) sum;
  }

  public long stringFormat() {
    long sum = 0;
    for (int i = 0; i < reals.length; i++) {
      sum += String.format(Locale.ROOT, "%s: %08x %.2f", "row", numbers[i], reals[i]).hashCode();
    }
    return sum;
  }

  public long decimalFormat() {
    long sum = 0;
    for (double real : reals) sum += money.format(real * 1000).hashCode();
    return sum;
  }

  public long uuids() {
    long sum = 0;
    for (int number : numbers) {
      sum += UUID.fromString(new UUID(number, -number).toString()).hashCode();
    }
    return sum;
  }

  public long dateArithmetic() {
    long sum = 0;
    for (int number : numbers) {
      sum += LocalDate.ofEpochDay(number % 40_000).plusMonths(7).getDayOfWeek().getValue();
    }
    return sum;
  }

  public long isoDateTimes() {
    long sum = 0;
    for (int i = 0; i < 50; i++) {
      ZonedDateTime time = Instant.ofEpochSecond(numbers[i]).atZone(zone);
      sum += ZonedDateTime.parse(DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time)).getHour();
    }
    return sum;
  }

  public long simpleDateFormat() {
    long sum = 0;
    for (int i = 0; i < 100; i++) sum += oldFormat.format(new Date(numbers[i] * 1000L)).hashCode();
    return sum;
  }

  public long clocks() {
    long count = 0;
    for (int i = 0; i < 300; i++) {
      if (Instant.now().getEpochSecond() < System.currentTimeMillis()) count++;
    }
    return count;
  }
}
