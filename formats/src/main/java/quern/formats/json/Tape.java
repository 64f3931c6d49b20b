package quern.formats.json;

import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;

/**
 * The values of a block of JSON in the order of their text. A node is its number here. An object's
 * children are its keys, each followed by its value, and the first child follows its parent.
 */
final class Tape implements AutoCloseable {
  static final int NULL = 0;

  /** A number, {@code true} or {@code false}. */
  static final int LITERAL = 1;

  static final int STRING = 2;
  static final int OBJECT = 3;
  static final int ARRAY = 4;

  /** The node of a value that is not there. */
  static final int ABSENT = -1;

  private static final int KIND_BITS = 3;
  private static final int NODE_INTS = 3;
  private static final int FIRST_NODES = 1 << 10;

  private final Allocator allocator;
  private Buffer nodes;
  private int size;

  Tape(Allocator allocator) {
    this.allocator = allocator;
    this.nodes = allocator.allocate(bytes(FIRST_NODES));
  }

  int size() {
    return size;
  }

  void truncate(int count) {
    size = count;
  }

  /** Adds a node. A string's bounds are those of its content, without escapes. */
  int add(int kind, int start, int end) {
    if (bytes(size + 1) > nodes.capacity()) {
      nodes = allocator.grow(nodes, bytes(size), bytes(size + 1));
    }
    int node = size++;
    nodes.setInt((long) NODE_INTS * node, start);
    finish(node, kind, end);
    return node;
  }

  /** Ends an object or array after the nodes so far. */
  void finish(int node, int kind, int end) {
    nodes.setInt((long) NODE_INTS * node + 1, end);
    nodes.setInt((long) NODE_INTS * node + 2, size << KIND_BITS | kind);
  }

  int kind(int node) {
    return node == ABSENT
        ? NULL
        : nodes.getInt((long) NODE_INTS * node + 2) & ((1 << KIND_BITS) - 1);
  }

  int start(int node) {
    return nodes.getInt((long) NODE_INTS * node);
  }

  int end(int node) {
    return nodes.getInt((long) NODE_INTS * node + 1);
  }

  /** The node after this one and all within it. */
  int next(int node) {
    return nodes.getInt((long) NODE_INTS * node + 2) >>> KIND_BITS;
  }

  private static long bytes(int count) {
    return (long) count * NODE_INTS * Integer.BYTES;
  }

  @Override
  public void close() {
    nodes.close();
  }
}
