// under: xvfb-run --auto-servernum
import java.awt.BorderLayout;
import java.awt.Point;
import java.awt.Robot;
import java.awt.event.InputEvent;
import java.awt.image.BufferedImage;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import javax.swing.*;

/** A real window, whose button gets a real click. */
public class Swing {
  static final CountDownLatch clicked = new CountDownLatch(1);
  static JButton button;
  static JTree tree;

  public static void main(String[] args) throws Exception {
    SwingUtilities.invokeAndWait(Swing::show);
    Robot robot = new Robot();
    robot.waitForIdle();
    Point corner = button.getLocationOnScreen();
    robot.mouseMove(corner.x + 5, corner.y + 5);
    robot.mousePress(InputEvent.BUTTON1_DOWN_MASK);
    robot.mouseRelease(InputEvent.BUTTON1_DOWN_MASK);
    if (!clicked.await(1, TimeUnit.MINUTES)) {
      System.err.println("The button got no click");
      System.exit(1);
    }
    SwingUtilities.invokeAndWait(() -> System.out.println("tree " + Arrays.hashCode(pixelsOf(tree))));
    System.exit(0);
  }

  static void show() {
    tree = new JTree();
    button = new JButton("Expand");
    button.addActionListener(event -> {
      tree.expandRow(1);
      clicked.countDown();
    });
    JFrame frame = new JFrame();
    frame.add(new JScrollPane(tree));
    frame.add(button, BorderLayout.SOUTH);
    frame.setSize(300, 300);
    frame.setVisible(true);
  }

  static int[] pixelsOf(JComponent component) {
    BufferedImage image = new BufferedImage(200, 200, BufferedImage.TYPE_INT_RGB);
    component.paint(image.createGraphics());
    return image.getRGB(0, 0, 200, 200, null, 0, 200);
  }
}
