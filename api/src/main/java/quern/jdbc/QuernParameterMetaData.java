package quern.jdbc;

import java.sql.ParameterMetaData;
import java.sql.Types;

/** A parameter takes the type of its value, so only their number is known. */
final class QuernParameterMetaData extends BaseWrapper implements ParameterMetaData {
  private final int count;

  QuernParameterMetaData(int count) {
    this.count = count;
  }

  @Override
  public int getParameterCount() {
    return count;
  }

  @Override
  public int isNullable(int param) {
    return parameterNullable;
  }

  @Override
  public boolean isSigned(int param) {
    return false;
  }

  @Override
  public int getPrecision(int param) {
    return 0;
  }

  @Override
  public int getScale(int param) {
    return 0;
  }

  @Override
  public int getParameterType(int param) {
    return Types.OTHER;
  }

  @Override
  public String getParameterTypeName(int param) {
    return "ANY";
  }

  @Override
  public String getParameterClassName(int param) {
    return Object.class.getName();
  }

  @Override
  public int getParameterMode(int param) {
    return parameterModeIn;
  }
}
