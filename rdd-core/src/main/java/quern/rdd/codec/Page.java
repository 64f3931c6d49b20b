package quern.rdd.codec;

import java.io.Serializable;
import java.util.List;

/**
 * Some objects as bytes. Immutable.
 *
 * @param classes those that the bytes refer to by position
 */
public record Page(byte[] bytes, int objects, List<Class<?>> classes) implements Serializable {}
