package quern.spark;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.storage.RDDBlockId;
import quern.Quern;
import scala.jdk.javaapi.CollectionConverters;

/** Spark contexts that listen on loopback alone. */
public final class Contexts {
  private Contexts() {}

  public static SparkConf conf(String master) {
    return new SparkConf()
        .setMaster(master)
        .setAppName("test")
        .set("spark.driver.host", "127.0.0.1")
        .set("spark.driver.bindAddress", "127.0.0.1")
        .set("spark.ui.enabled", "false")
        .set("spark.log.level", "OFF");
  }

  /** Runs {@code work}, and gives the stages that Spark itself says it ran. */
  static List<StageInfo> stagesOf(SparkContext spark, Runnable work) {
    List<StageInfo> stages = new CopyOnWriteArrayList<>();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onStageCompleted(SparkListenerStageCompleted event) {
            stages.add(event.stageInfo());
          }
        };
    spark.addSparkListener(listener);
    try {
      work.run();
    } finally {
      spark.removeSparkListener(listener);
    }
    return stages;
  }

  /** Under a local master, makes Spark forget what the first map task of each shuffle wrote. */
  static void loseMapOutputs() {
    SparkEnv env = SparkEnv.get();
    MapOutputTrackerMaster outputs = (MapOutputTrackerMaster) env.mapOutputTracker();
    for (Object shuffle : CollectionConverters.asJava(outputs.shuffleStatuses().keySet())) {
      outputs.unregisterMapOutput((Integer) shuffle, 0, env.blockManager().shuffleServerId());
    }
  }

  /** Under a local master, removes the first partition of each persisted RDD. */
  static void loseCachedPartitions(SparkContext spark) {
    for (Object rdd : CollectionConverters.asJava(spark.getPersistentRDDs().keySet())) {
      spark.env().blockManager().removeBlock(new RDDBlockId((Integer) rdd, 0), true);
    }
  }

  static List<String> rows(Quern quern, String sql) {
    return quern.sql(sql).collectAsList().stream().map(row -> row.mkString(",")).toList();
  }
}
