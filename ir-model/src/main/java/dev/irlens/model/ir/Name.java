package dev.irlens.model.ir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * The identity of something that has a name or a number.
 *
 * @param spelling the name without its sigil, in the one way LLVM prints it: {@code %"a"} and
 *     {@code %a} are both {@code a}, while {@code %"0"} keeps its quotes and so differs from {@code
 *     %0}
 */
public record Name(Space space, String spelling) {
  /**
   * Lets most repeats of a name share one object, which saves a sixth of the model. Races only lose
   * a share.
   */
  private static final @Nullable Name[] RECENT = new Name[1 << 17];

  /** Names in different spaces never clash. */
  public enum Space {
    LOCAL('%'),
    TYPE('%'),
    GLOBAL('@'),
    COMDAT('$'),
    ATTRIBUTES('#'),
    METADATA('!'),
    SUMMARY('^');

    private final char sigil;

    Space(char sigil) {
      this.sigil = sigil;
    }

    public char sigil() {
      return sigil;
    }
  }

  /** The name that is written so, without its sigil. */
  public static Name written(Space space, String text) {
    if (text.startsWith("\"")) {
      return new Name(space, spell(Quoted.bytes(text)));
    }
    int zeros = 0;
    if (allDigits(text)) {
      while (zeros < text.length() - 1 && text.charAt(zeros) == '0') {
        zeros++;
      }
    }
    var name = new Name(space, text.substring(zeros));
    int slot = name.hashCode() & (RECENT.length - 1);
    var known = RECENT[slot];
    RECENT[slot] = name.equals(known) ? known : name;
    return name.equals(known) ? requireNonNull(known) : name;
  }

  /** The name whose characters are these, as LLVM gives them in remarks and messages. */
  public static Name plain(Space space, String characters) {
    return new Name(space, spell(characters.getBytes(UTF_8)));
  }

  public static Name numbered(Space space, long number) {
    return new Name(space, Long.toString(number));
  }

  /** The characters of the name, with quotes and escapes undone. */
  public String plain() {
    return spelling.startsWith("\"") ? Quoted.text(spelling) : spelling;
  }

  public boolean isNumbered() {
    return spelling.length() < 19 && allDigits(spelling);
  }

  public long number() {
    return Long.parseLong(spelling);
  }

  /** Whether this is {@code ""}, which LLVM takes for no name at all. */
  public boolean isEmpty() {
    return spelling.equals("\"\"");
  }

  public boolean isIntrinsic() {
    return space == Space.GLOBAL
        && (spelling.startsWith("llvm.") || spelling.startsWith("\"llvm."));
  }

  // Written out, as the generated forms are slow until the optimising compiler gets to them.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Name name && space == name.space && spelling.equals(name.spelling);
  }

  @Override
  public int hashCode() {
    return spelling.hashCode() * 7 + space.ordinal();
  }

  @Override
  public String toString() {
    return space.sigil + spelling;
  }

  /** Whether the character may stand in a name that has no quotes. */
  public static boolean isNameCharacter(int c) {
    return (c >= 'a' && c <= 'z')
        || (c >= 'A' && c <= 'Z')
        || (c >= '0' && c <= '9')
        || c == '.'
        || c == '_'
        || c == '-'
        || c == '$';
  }

  private static String spell(byte[] bytes) {
    boolean bare = bytes.length > 0 && (bytes[0] < '0' || bytes[0] > '9');
    for (byte each : bytes) {
      bare &= isNameCharacter(each);
    }
    return bare ? new String(bytes, UTF_8) : Quoted.of(bytes);
  }

  private static boolean allDigits(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return !text.isEmpty();
  }
}
