package quern.spark;

import java.util.Collections;
import org.jspecify.annotations.Nullable;
import quern.rdd.Broadcast;
import quern.rdd.codec.Page;
import quern.rdd.codec.PageSerializer;
import quern.rdd.codec.Pages;

/** A value on the driver, which becomes a Spark broadcast when a task first refers to it. */
final class SparkBroadcast<T> implements Broadcast<T> {
  private static final long serialVersionUID = 1L;

  private final transient Application application;
  private final transient T value;
  private transient org.apache.spark.broadcast.@Nullable Broadcast<Parcel> sent;

  SparkBroadcast(Application application, T value) {
    this.application = application;
    this.value = value;
  }

  @Override
  public T value() {
    return value;
  }

  @Override
  public synchronized void unpersist() {
    if (sent != null && !application.spark().isStopped()) {
      sent.unpersist(false);
    }
  }

  @Override
  public synchronized void destroy() {
    if (sent != null && !application.spark().isStopped()) {
      sent.destroy(false);
    }
    sent = null;
  }

  private synchronized Object writeReplace() {
    if (sent == null) {
      Page page = Pages.of(Collections.singletonList(value));
      application.jars().send(page.classes());
      sent =
          application
              .spark()
              .broadcast(
                  new Parcel(Wire.write(page, new PageSerializer())), Scala.tag(Parcel.class));
    }
    return new Received<T>(sent, application.host());
  }

  /** What a task has in its place. */
  private static final class Received<T> implements Broadcast<T> {
    private static final long serialVersionUID = 1L;

    private final org.apache.spark.broadcast.Broadcast<Parcel> source;
    private final Host.Spec host;
    private transient volatile @Nullable Parcel parcel;

    Received(org.apache.spark.broadcast.Broadcast<Parcel> source, Host.Spec host) {
      this.source = source;
      this.host = host;
    }

    @Override
    @SuppressWarnings("unchecked") // The driver packed a T.
    public T value() {
      Parcel fetched = parcel;
      if (fetched == null) {
        fetched = source.value();
        parcel = fetched;
      }
      return (T) fetched.open(host);
    }
  }
}
