package io.podmuster.text;

/** A number with its noun: "1 pod", "3 pods". */
public final class Plural {
  private Plural() {}

  public static String of(long number, String noun) {
    return of(number, noun, noun + "s");
  }

  public static String of(long number, String one, String many) {
    return number + " " + (number == 1 ? one : many);
  }
}
