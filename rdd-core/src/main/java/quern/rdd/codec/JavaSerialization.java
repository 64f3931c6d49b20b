package quern.rdd.codec;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.KryoException;
import com.esotericsoftware.kryo.kryo5.Serializer;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;

/** For classes whose fields are closed to Kryo, or that define their own serialized form. */
final class JavaSerialization extends Serializer<Object> {
  private final ClassTable table;

  JavaSerialization(ClassTable table) {
    this.table = table;
  }

  @Override
  public void write(Kryo kryo, Output out, Object object) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream objects =
        new ObjectOutputStream(bytes) {
          @Override
          protected void annotateClass(Class<?> type) throws IOException {
            writeInt(table.placeOf(type));
          }
        }) {
      objects.writeObject(object);
    } catch (IOException e) {
      throw new KryoException(e);
    }
    out.writeVarInt(bytes.size(), true);
    out.writeBytes(bytes.toByteArray());
  }

  @Override
  public Object read(Kryo kryo, Input in, Class<?> type) {
    try (ObjectInputStream objects =
        new ObjectInputStream(new ByteArrayInputStream(in.readBytes(in.readVarInt(true)))) {
          @Override
          protected Class<?> resolveClass(ObjectStreamClass description) throws IOException {
            return table.classes.get(readInt());
          }
        }) {
      return objects.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new KryoException(e);
    }
  }
}
