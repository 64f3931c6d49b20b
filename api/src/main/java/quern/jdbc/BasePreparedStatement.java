package quern.jdbc;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** The methods of a prepared statement that forward to {@code setObject}, or refuse. */
abstract class BasePreparedStatement extends QuernStatement implements PreparedStatement {
  BasePreparedStatement(QuernConnection connection) {
    super(connection);
  }

  @Override
  public void setNull(int number, int sqlType) throws SQLException {
    setObject(number, null, sqlType);
  }

  @Override
  public void setBoolean(int number, boolean value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setByte(int number, byte value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setShort(int number, short value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setInt(int number, int value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setLong(int number, long value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setFloat(int number, float value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setDouble(int number, double value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setBigDecimal(int number, @Nullable BigDecimal value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setString(int number, @Nullable String value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setBytes(int number, byte @Nullable [] value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setDate(int number, @Nullable Date value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setTime(int number, Time value) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setTime");
  }

  @Override
  public void setTimestamp(int number, @Nullable Timestamp value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setAsciiStream(int number, InputStream value, int length) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setAsciiStream");
  }

  @Deprecated
  @Override
  public void setUnicodeStream(int number, InputStream value, int length) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setUnicodeStream");
  }

  @Override
  public void setBinaryStream(int number, InputStream value, int length) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setBinaryStream");
  }

  @Override
  public void setCharacterStream(int number, Reader reader, int length) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setCharacterStream");
  }

  @Override
  public void setRef(int number, Ref value) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setRef");
  }

  @Override
  public void setBlob(int number, Blob value) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setBlob");
  }

  @Override
  public void setClob(int number, Clob value) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setClob");
  }

  @Override
  public void setArray(int number, @Nullable Array value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setTime(int number, Time value, Calendar calendar) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setTime");
  }

  @Override
  public void setTimestamp(int number, @Nullable Timestamp value, Calendar calendar)
      throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setNull(int number, int sqlType, String typeName) throws SQLException {
    setObject(number, null, sqlType);
  }

  @Override
  public void setURL(int number, URL value) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setURL");
  }

  @Override
  public void setRowId(int number, RowId value) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setRowId");
  }

  @Override
  public void setNString(int number, @Nullable String value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setNCharacterStream(int number, Reader value, long length) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setNCharacterStream");
  }

  @Override
  public void setNClob(int number, NClob value) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setNClob");
  }

  @Override
  public void setClob(int number, Reader reader, long length) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setClob");
  }

  @Override
  public void setBlob(int number, InputStream inputStream, long length) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setBlob");
  }

  @Override
  public void setNClob(int number, Reader reader, long length) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setNClob");
  }

  @Override
  public void setSQLXML(int number, SQLXML xmlObject) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setSQLXML");
  }

  @Override
  public void setAsciiStream(int number, InputStream value, long length) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setAsciiStream");
  }

  @Override
  public void setBinaryStream(int number, InputStream value, long length) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setBinaryStream");
  }

  @Override
  public void setCharacterStream(int number, Reader reader, long length) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setCharacterStream");
  }

  @Override
  public void setAsciiStream(int number, InputStream value) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setAsciiStream");
  }

  @Override
  public void setBinaryStream(int number, InputStream value) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setBinaryStream");
  }

  @Override
  public void setCharacterStream(int number, Reader reader) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setCharacterStream");
  }

  @Override
  public void setNCharacterStream(int number, Reader value) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setNCharacterStream");
  }

  @Override
  public void setClob(int number, Reader reader) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setClob");
  }

  @Override
  public void setBlob(int number, InputStream inputStream) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setBlob");
  }

  @Override
  public void setNClob(int number, Reader reader) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setNClob");
  }
}
