package quern.execution.vector;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import quern.execution.Fixture;
import quern.execution.type.Primitive;

class VectorTest {
  @AutoClose private final Fixture fixture = new Fixture();
  private final Random random = new Random(1);
  private final List<List<Object>> rows = Fixture.rows(Fixture.TYPES, 300, 200, true, random);

  @Test
  void builderJoinsBatchesOfBothForms() {
    BatchBuilder builder = new BatchBuilder(Fixture.TYPES, 1, fixture.allocator);
    for (Batch batch : fixture.batches(Fixture.TYPES, rows, random)) {
      builder.append(batch);
      batch.close();
    }
    assertThat(Fixture.read(builder.build())).isEqualTo(rows);
  }

  @Test
  void gatherPicksRowsAndNulls() {
    int[] chosen = random.ints(500, -1, rows.size()).toArray();
    try (Batch batch = fixture.batch(Fixture.TYPES, rows)) {
      Vector[] columns =
          Arrays.stream(batch.columns())
              .map(column -> Gather.rowsOrNull(column, chosen, chosen.length, fixture.allocator))
              .toArray(Vector[]::new);
      List<Object> nulls = Collections.nCopies(columns.length, null);
      assertThat(Fixture.read(new Batch(chosen.length, columns)))
          .isEqualTo(
              Arrays.stream(chosen).mapToObj(row -> row < 0 ? nulls : rows.get(row)).toList());
    }
  }

  @Test
  void batchesSurviveTheCodec() throws IOException {
    List<List<Object>> copied = new ArrayList<>();
    for (Batch batch : fixture.batches(Fixture.TYPES, rows, random)) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      BatchCodec.write(batch, new DataOutputStream(bytes));
      batch.close();
      copied.addAll(
          Fixture.read(
              BatchCodec.read(
                  new DataInputStream(new ByteArrayInputStream(bytes.toByteArray())),
                  fixture.allocator)));
    }
    assertThat(copied).isEqualTo(rows);
  }

  @Test
  void stringsAreOrderedByCodePoint() {
    List<String> ordered =
        List.of("", "a", "a\0", "abcdefgh", "abcdefghi", "b", "é", "\uffff", "𝄞");
    try (Vector strings = Vectors.of(Primitive.STRING, ordered, fixture.allocator)) {
      for (int a = 0; a < ordered.size(); a++) {
        for (int b = 0; b < ordered.size(); b++) {
          assertThat(Integer.signum(Ordering.compare(strings, a, strings, b)))
              .isEqualTo(Integer.compare(a, b));
        }
      }
    }
  }
}
