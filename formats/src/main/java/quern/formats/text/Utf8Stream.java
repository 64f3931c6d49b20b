package quern.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;

/** Text of any character set as UTF-8. Bytes that are not of that set are an error. */
final class Utf8Stream extends InputStream {
  private static final int CHUNK_CHARACTERS = 1 << 13;

  private final Reader source;
  private final char[] characters = new char[CHUNK_CHARACTERS + 1];
  private ByteArrayInputStream ready = new ByteArrayInputStream(new byte[0]);

  Utf8Stream(InputStream source, Charset charset) {
    this.source = new InputStreamReader(source, charset.newDecoder());
  }

  @Override
  public int read() throws IOException {
    return fill().read();
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    return fill().read(target, offset, length);
  }

  private InputStream fill() throws IOException {
    int count = ready.available() == 0 ? source.read(characters, 0, CHUNK_CHARACTERS) : 0;
    if (count > 0) {
      if (Character.isHighSurrogate(characters[count - 1])) {
        count += Math.max(0, source.read(characters, count, 1));
      }
      ready = new ByteArrayInputStream(new String(characters, 0, count).getBytes(UTF_8));
    }
    return ready;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
