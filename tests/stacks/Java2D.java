// flags: -Djava.awt.headless=true
import java.awt.*;
import java.awt.geom.CubicCurve2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Random;
import javax.imageio.ImageIO;

/** Draws curves, gradients and text without a display, and encodes the picture. */
public class Java2D {
  static final int SIZE = 600;

  public static void main(String[] args) throws Exception {
    BufferedImage image = new BufferedImage(SIZE, SIZE, BufferedImage.TYPE_INT_RGB);
    Graphics2D graphics = image.createGraphics();
    graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) draw(graphics, random, "Label " + i);
    for (String format : new String[] {"png", "jpeg", "gif"}) {
      var bytes = new ByteArrayOutputStream();
      ImageIO.write(image, format, bytes);
      System.out.println(format + " " + Arrays.hashCode(bytes.toByteArray()));
    }
  }

  static void draw(Graphics2D graphics, Random random, String label) {
    double[] at = random.doubles(8, 0, SIZE).toArray();
    graphics.setPaint(new GradientPaint(0, 0, new Color(random.nextInt(), true), SIZE, SIZE, Color.BLUE));
    graphics.setStroke(new BasicStroke(random.nextFloat() * 9));
    graphics.draw(new CubicCurve2D.Double(at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7]));
    graphics.drawString(label, (float) at[0], (float) at[1]);
  }
}
