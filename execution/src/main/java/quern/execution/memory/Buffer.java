package quern.execution.memory;

import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.arrow.memory.ArrowBuf;
import org.jspecify.annotations.Nullable;
import sun.misc.Unsafe;

/**
 * A reference-counted run of off-heap bytes, and the only class that touches raw addresses. With
 * assertions on, it checks every access for its bounds and for use after release.
 *
 * <p>{@code getLong(i)} and its kin index by element; methods that end in {@code At} take a byte
 * offset and need no alignment. A new buffer's content is arbitrary. {@link #PADDING} bytes past
 * the end may be read and written, so that loops can work a word at a time.
 */
public final class Buffer implements AutoCloseable {
  public static final int PADDING = 64;

  private static final Unsafe UNSAFE = findUnsafe();
  private static final long BYTE_ARRAY = UNSAFE.arrayBaseOffset(byte[].class);
  private static final long INT_ARRAY = UNSAFE.arrayBaseOffset(int[].class);
  private static final long REFERENCES = fieldOffset(Buffer.class, "references");
  private static final long DIRECT_ADDRESS = fieldOffset(java.nio.Buffer.class, "address");
  private static final long DIRECT_CAPACITY = fieldOffset(java.nio.Buffer.class, "capacity");
  private static final ByteBuffer EMPTY_DIRECT = ByteBuffer.allocateDirect(0);

  /** Below this many bytes a loop of words beats the call to {@code copyMemory}. */
  private static final int SHORT_COPY = 96;

  private final long address;
  private final long capacity;
  private final @Nullable Allocator owner;
  private final Object memory;
  private volatile int references = 1;

  /** This buffer's place in its owner's list of live buffers. */
  int slot;

  /** Once released, the next of the buffers whose blocks its owner keeps. */
  @Nullable Buffer nextKept;

  Buffer(ArrowBuf block, long capacity, Allocator owner) {
    this.address = block.memoryAddress();
    this.capacity = capacity;
    this.owner = owner;
    this.memory = block;
  }

  private Buffer(ByteBuffer direct) {
    this.address = UNSAFE.getLong(direct, DIRECT_ADDRESS);
    this.capacity = (long) direct.capacity() - PADDING;
    this.owner = null;
    this.memory = direct;
  }

  /** A view of a direct buffer, such as a file is read into, whose last bytes serve as padding. */
  public static Buffer viewOf(ByteBuffer direct) {
    if (!direct.isDirect() || direct.capacity() < PADDING) {
      throw new IllegalArgumentException("Not a direct buffer with room for padding");
    }
    return new Buffer(direct);
  }

  /** At least the bytes that were asked for. */
  public long capacity() {
    return capacity;
  }

  /** The address of a range, checked always, for a native codec. */
  public long addressOf(long offset, long length) {
    Objects.checkFromIndexSize(offset, length, capacity);
    assert inBounds(offset, length);
    return address + offset;
  }

  /** A range as a direct buffer to read a file into, valid while this buffer is. */
  public ByteBuffer asByteBuffer(long offset, int length) {
    ByteBuffer view = EMPTY_DIRECT.duplicate();
    UNSAFE.putLong(view, DIRECT_ADDRESS, addressOf(offset, length));
    UNSAFE.putInt(view, DIRECT_CAPACITY, length);
    return view.clear();
  }

  public byte getByte(long index) {
    return UNSAFE.getByte(at(index, 1));
  }

  public void setByte(long index, byte value) {
    UNSAFE.putByte(at(index, 1), value);
  }

  public short getShort(long index) {
    return UNSAFE.getShort(at(index << 1, 2));
  }

  public void setShort(long index, short value) {
    UNSAFE.putShort(at(index << 1, 2), value);
  }

  public short getShortAt(long offset) {
    return UNSAFE.getShort(at(offset, 2));
  }

  public int getInt(long index) {
    return UNSAFE.getInt(at(index << 2, 4));
  }

  public void setInt(long index, int value) {
    UNSAFE.putInt(at(index << 2, 4), value);
  }

  public int getIntAt(long offset) {
    return UNSAFE.getInt(at(offset, 4));
  }

  public void setIntAt(long offset, int value) {
    UNSAFE.putInt(at(offset, 4), value);
  }

  public long getLong(long index) {
    return UNSAFE.getLong(at(index << 3, 8));
  }

  public void setLong(long index, long value) {
    UNSAFE.putLong(at(index << 3, 8), value);
  }

  public long getLongAt(long offset) {
    return UNSAFE.getLong(at(offset, 8));
  }

  public void setLongAt(long offset, long value) {
    UNSAFE.putLong(at(offset, 8), value);
  }

  public float getFloat(long index) {
    return UNSAFE.getFloat(at(index << 2, 4));
  }

  public void setFloat(long index, float value) {
    UNSAFE.putFloat(at(index << 2, 4), value);
  }

  public double getDouble(long index) {
    return UNSAFE.getDouble(at(index << 3, 8));
  }

  public void setDouble(long index, double value) {
    UNSAFE.putDouble(at(index << 3, 8), value);
  }

  /** Bits are numbered from the least significant of byte 0, as in Arrow's bitmaps. */
  public boolean getBit(long index) {
    return ((getByte(index >>> 3) >> (index & 7)) & 1) != 0;
  }

  public void setBit(long index) {
    setByte(index >>> 3, (byte) (getByte(index >>> 3) | (1 << (index & 7))));
  }

  public void clearBit(long index) {
    setByte(index >>> 3, (byte) (getByte(index >>> 3) & ~(1 << (index & 7))));
  }

  public void fill(long offset, long length, byte value) {
    assert inBounds(offset, length);
    UNSAFE.setMemory(address + offset, length, value);
  }

  /** Copies exactly {@code length} bytes to {@code offset}. */
  public void copyFrom(long offset, Buffer source, long sourceOffset, long length) {
    assert inBounds(offset, length) && source.inBounds(sourceOffset, length);
    UNSAFE.copyMemory(source.address + sourceOffset, address + offset, length);
  }

  /** A copy that is quick for short values, and may overwrite 16 bytes after its end. */
  public void appendFrom(long offset, Buffer source, long sourceOffset, int length) {
    setLongAt(offset, source.getLongAt(sourceOffset));
    setLongAt(offset + 8, source.getLongAt(sourceOffset + 8));
    if (length > SHORT_COPY) {
      copyFrom(offset, source, sourceOffset, length);
      return;
    }
    for (int done = 16; done < length; done += 16) {
      setLongAt(offset + done, source.getLongAt(sourceOffset + done));
      setLongAt(offset + done + 8, source.getLongAt(sourceOffset + done + 8));
    }
  }

  public void setBytes(long offset, byte[] source, int sourceOffset, int length) {
    Objects.checkFromIndexSize(sourceOffset, length, source.length);
    assert inBounds(offset, length);
    UNSAFE.copyMemory(source, BYTE_ARRAY + sourceOffset, null, address + offset, length);
  }

  /** Copies the first {@code count} of {@code source} to the start. */
  public void setInts(int[] source, int count) {
    Objects.checkFromIndexSize(0, count, source.length);
    assert inBounds(0, 4L * count);
    UNSAFE.copyMemory(source, INT_ARRAY, null, address, 4L * count);
  }

  public void getBytes(long offset, byte[] target, int targetOffset, int length) {
    Objects.checkFromIndexSize(targetOffset, length, target.length);
    assert inBounds(offset, length);
    UNSAFE.copyMemory(null, address + offset, target, BYTE_ARRAY + targetOffset, length);
  }

  public Buffer retain() {
    int before = UNSAFE.getAndAddInt(this, REFERENCES, 1);
    assert before > 0 : "Buffer retained after its release";
    return this;
  }

  /** Drops one reference; the last gives the memory back. */
  @Override
  public void close() {
    int before = UNSAFE.getAndAddInt(this, REFERENCES, -1);
    if (before == 1 && owner != null) {
      owner.recycle(this);
    }
    assert before > 0 || (owner != null && owner.isClosed()) : "Buffer released twice";
  }

  /** The Arrow buffer beneath. Whoever retains it keeps the memory from being used again. */
  public ArrowBuf arrowBuf() {
    return (ArrowBuf) memory;
  }

  /** Marks the buffer released, whoever still refers to it. */
  void invalidate() {
    references = 0;
  }

  /** Keeps each accessor within the 35 bytes of bytecode that the JIT inlines even where cold. */
  private long at(long offset, int bytes) {
    assert inBounds(offset, bytes);
    return address + offset;
  }

  private boolean inBounds(long offset, long length) {
    if (references <= 0) {
      throw new AssertionError("Buffer used after its release");
    }
    if (offset < 0 || length < 0 || offset + length > capacity + PADDING) {
      throw new AssertionError(length + " bytes at " + offset + " of a buffer of " + capacity);
    }
    return true;
  }

  private static Unsafe findUnsafe() {
    try {
      Field field = Unsafe.class.getDeclaredField("theUnsafe");
      field.setAccessible(true);
      return (Unsafe) field.get(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Quern needs the module jdk.unsupported", e);
    }
  }

  private static long fieldOffset(Class<?> type, String name) {
    try {
      return UNSAFE.objectFieldOffset(type.getDeclaredField(name));
    } catch (NoSuchFieldException e) {
      throw new LinkageError(type + " has no field " + name, e);
    }
  }
}
