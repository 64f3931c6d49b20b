package quern.spark;

import java.io.Serializable;
import quern.rdd.AccumulatorUpdates;

/** What a task that succeeded tells the driver, beside its output. */
record Report(int partition, Sizes written, AccumulatorUpdates updates) implements Serializable {}
