package quern.formats.text.value;

import java.io.Serializable;
import quern.execution.type.DataType;

/** A column of a table of text files, and how its values are written there. */
public record TextColumn(String name, DataType type, Spelling spelling) implements Serializable {}
