package shop;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedMultiset;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.List;

/**
 * Adds up an order, by the means that tie an application's classes to the rest of a VM: lambdas,
 * records, a proxy, reflection, a session and code that gets hot.
 */
public class OrderServlet extends HttpServlet {
  public interface Till {
    long total(List<Item> items);
  }

  public record Item(int price) implements Comparable<Item> {
    @Override
    public int compareTo(Item other) {
      return Integer.compare(price, other.price);
    }
  }

  private final Till plainTill = items -> items.stream().mapToLong(Item::price).sum();
  private final Till till = (Till) Proxy.newProxyInstance(
      Till.class.getClassLoader(),
      new Class<?>[] {Till.class},
      (proxy, method, arguments) -> method.invoke(plainTill, arguments));

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    List<Item> items = Splitter.on(',').splitToStream(request.getParameter("prices"))
        .map(price -> new Item(Integer.parseInt(price)))
        .toList();
    var sorted = ImmutableSortedMultiset.copyOf(items);
    String bill = getServletContext().getInitParameter("version") + ": " + sorted.size()
        + " items up to " + sorted.lastEntry().getElement().price() + " cost " + till.total(items)
        + " €";
    if (Boolean.parseBoolean(request.getParameter("page"))) {
      request.getSession().setAttribute("items", sorted);
      request.setAttribute("bill", bill);
      getServletContext().getNamedDispatcher("bill").forward(request, response);
    } else {
      response.setContentType("text/plain; charset=UTF-8");
      response.getWriter().print(bill);
    }
  }
}
