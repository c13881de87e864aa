package io.podmuster.json;

/** A field that has to be read or written holds a value of another JSON type. */
public final class WrongTypeException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient FieldPath field;

  public WrongTypeException(FieldPath field, String expected) {
    super("must be " + expected, null, false, false);
    this.field = field;
  }

  public FieldPath field() {
    return field;
  }
}
