package quern.rdd.codec;

import com.esotericsoftware.kryo.kryo5.Registration;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
import com.esotericsoftware.kryo.kryo5.util.DefaultClassResolver;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes a class as its place in the page's list, where Kryo would repeat its name each time. */
final class ClassTable extends DefaultClassResolver {
  private final Map<Class<?>, Integer> places = new HashMap<>();

  /** Replaced and never changed, since pages share it. */
  List<Class<?>> classes = List.of();

  int placeOf(Class<?> type) {
    Integer place = places.get(type);
    if (place == null) {
      place = classes.size();
      places.put(type, place);
      classes = new ArrayList<>(classes);
      classes.add(type);
    }
    return place;
  }

  @Override
  @SuppressWarnings("rawtypes") // Kryo's signature.
  protected void writeName(Output out, Class type, Registration registration) {
    out.writeByte(NAME + 2);
    out.writeVarInt(placeOf(type), true);
  }

  @Override
  protected Registration readName(Input in) {
    return kryo.getRegistration(classes.get(in.readVarInt(true)));
  }
}
