package quern.rdd;

import java.util.ServiceLoader;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.rdd.scheduler.LocalBackend;

/** A back end for clusters, which {@link ServiceLoader} finds. */
public interface BackendProvider {
  /** Connects when the factory is called. */
  Backend.Factory forMaster(String master);

  /** The back end that the setting {@code master} names: this process, if it is empty. */
  static Backend.Factory of(String master) {
    if (master.isEmpty()) {
      return LocalBackend::new;
    }
    return ServiceLoader.load(BackendProvider.class, BackendProvider.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () ->
                new QuernException(
                        ErrorCode.UNSUPPORTED_FEATURE,
                        "The setting `master` needs the artifact dev.quern:quern-spark")
                    .withHint("Add it and Spark's jars to the class path."))
        .forMaster(master);
  }
}
