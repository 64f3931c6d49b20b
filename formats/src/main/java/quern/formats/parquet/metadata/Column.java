package quern.formats.parquet.metadata;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import quern.execution.type.DataType;

/**
 * A top-level column.
 *
 * @param leaf the place of its first chunk in a row group
 * @param width the bytes of a stored value of fixed size, and otherwise 0
 * @param refusal what keeps its values from being read, or null if nothing does
 */
public record Column(
    String name,
    DataType type,
    int leaf,
    boolean optional,
    PhysicalType physical,
    int width,
    Conversion conversion,
    @Nullable String refusal)
    implements Serializable {}
