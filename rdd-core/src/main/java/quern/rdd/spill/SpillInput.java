package quern.rdd.spill;

import java.io.DataInputStream;
import java.io.EOFException;
import java.nio.ByteBuffer;

/** Reads part of a {@link SpillFile} through a small buffer. Closing it keeps the file. */
public final class SpillInput extends DataInputStream {
  private final FrameReader frames;

  SpillInput(FrameReader frames) {
    super(frames);
    this.frames = frames;
  }

  public boolean hasMore() {
    return frames.hasMore();
  }

  /** Fills what remains of {@code target}, which may be off the heap. */
  public void readFully(ByteBuffer target) throws EOFException {
    while (target.hasRemaining()) {
      if (frames.read(target) < 0) {
        throw new EOFException();
      }
    }
  }

  /** Reads to the end, only to check the checksums. */
  public void verify() {
    frames.skipAll();
  }

  @Override
  public void close() {
    frames.close();
  }
}
