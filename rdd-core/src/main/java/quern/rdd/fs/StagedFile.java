package quern.rdd.fs;

import java.io.Serializable;

/**
 * A finished file of a {@link StagingArea}.
 *
 * @param name what the area called it
 * @param target its path below the folder that is written, such as {@code day=1/part-00000}
 */
public record StagedFile(String name, String target) implements Serializable {}
