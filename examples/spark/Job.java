import java.util.List;
import java.util.TreeMap;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import scala.Tuple2;

/** A shuffle and a SQL join on a Spark cluster. It ends by naming the executors' VMs. */
public class Job {
  public static void main(String[] args) {
    SparkSession spark = SparkSession.builder().appName("Job").getOrCreate();
    var numbers = spark.range(0, 2_000_000, 1, 8).javaRDD();
    System.out.println(new TreeMap<>(numbers.mapToPair(n -> new Tuple2<>(n * n % 7, n))
        .reduceByKey(Long::sum).collectAsMap()));

    spark.sql("""
        select region, count(*) as orders, sum(total) as total
        from (select id % 5000 as customer, id * 31 % 1000 as total from range(2000000))
        join (select id as customer, id % 4 as region from range(5000)) using (customer)
        group by region order by region""").show();

    System.out.println(new JavaSparkContext(spark.sparkContext()).parallelize(List.of(1, 2, 3, 4), 4)
        .map(unused -> System.getProperty("java.vm.name")).distinct().collect());
    spark.stop();
  }
}
