// needs: org.xerial:sqlite-jdbc:3.47.1.0
import java.sql.*;
import java.util.Random;
import org.sqlite.Function;

/** SQLite's JDBC driver, with a function in Java that the database calls back. */
public class Sqlite {
  public static void main(String[] args) throws Exception {
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:orders.db");
        Statement statement = connection.createStatement()) {
      statement.execute("create table orders (id integer primary key, customer text, total real)");
      fill(connection);
      Function.create(connection, "hash", new Function() {
        protected void xFunc() throws SQLException {
          result(value_text(0).hashCode());
        }
      });
      ResultSet rows = statement.executeQuery(
          "select hash(customer) % 7, count(*), sum(total) from orders group by 1 order by 1");
      while (rows.next()) {
        System.out.println(rows.getInt(1) + " " + rows.getInt(2) + " " + rows.getDouble(3));
      }
    }
  }

  static void fill(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
    Random random = new Random(1);
    try (var insert = connection.prepareStatement("insert into orders values (?, ?, ?)")) {
      for (int id = 0; id < 200_000; id++) {
        insert.setInt(1, id);
        insert.setString(2, "customer \u00e9" + random.nextInt(5000));
        insert.setDouble(3, random.nextDouble());
        insert.execute();
      }
    }
    connection.commit();
  }
}
