package quern.spark;

import java.util.List;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/** Spells the Scala types that Spark's methods take. */
final class Scala {
  private Scala() {}

  static <T> Seq<T> seq(List<? extends T> elements) {
    return CollectionConverters.asScala(List.<T>copyOf(elements)).toList();
  }

  static <T> ClassTag<T> tag(Class<?> type) {
    return ClassTag.apply(type);
  }
}
