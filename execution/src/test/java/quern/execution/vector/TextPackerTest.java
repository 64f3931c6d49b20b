package quern.execution.vector;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TextPackerTest {
  private final Random random = new Random(1);
  private final TextPacker packer = new TextPacker();

  @Test
  void textOfAnyLengthAndAlphabetComesBack() {
    for (int round = 0; round < 400; round++) {
      int size = round % 10 == 0 ? TextPacker.MOST_BYTES : random.nextInt(600);
      byte[] text = text(size, 1 + random.nextInt(4));
      byte[] packed = new byte[2 * size + 2 * TextPacker.PADDING];
      assertThat(packer.pack(text, size, packed, 2 * size + 3)).isNotNegative();
      byte[] unpacked = new byte[text.length];
      TextPacker.unpack(packed, unpacked, size);
      assertThat(Arrays.copyOf(unpacked, size)).isEqualTo(Arrays.copyOf(text, size));
    }
  }

  @Test
  void repeatsShrinkAndNoiseIsGivenUp() {
    byte[] packed = new byte[4096 + TextPacker.PADDING];
    assertThat(packer.pack(text(4096, 1), 4096, packed, 3072)).isBetween(1, 400);
    assertThat(packer.pack(text(4096, 256), 4096, packed, 3072)).isEqualTo(-1);
  }

  /** The padding is text too, which a repeat must not run into. */
  private byte[] text(int size, int letters) {
    byte[] text = new byte[size + TextPacker.PADDING];
    for (int i = 0; i < text.length; i++) {
      text[i] = (byte) random.nextInt(letters);
    }
    return text;
  }
}
