package dev.irlens.model.ir;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** The identity of something that has a name or a number. */
public final class Name {
  /**
   * Lets most repeats of a name share one object, which saves a sixth of the model. Races only lose
   * a share.
   */
  private static final @Nullable Name[] RECENT = new Name[1 << 17];

  private static final String EMPTY = "\"\"";
  private static final int NUMBERED = 1 << 31;
  private static final int NAMELESS = 1 << 30;

  private final Space space;
  private final String spelling;

  /**
   * With two flags in it, so that checking a function seldom has to fetch a spelling from memory.
   */
  private final int hash;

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

  public Name(Space space, String spelling) {
    this.space = space;
    this.spelling = spelling;
    hash =
        ((spelling.hashCode() * 7 + space.ordinal()) & ~(NUMBERED | NAMELESS))
            | (spelling.length() < 19 && allDigits(spelling) ? NUMBERED : 0)
            | (spelling.equals(EMPTY) ? NAMELESS : 0);
  }

  public Space space() {
    return space;
  }

  /**
   * The name without its sigil, in the one way LLVM prints it: {@code %"a"} and {@code %a} are both
   * {@code a}, while {@code %"0"} keeps its quotes and so differs from {@code %0}.
   */
  public String spelling() {
    return spelling;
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
    if (known != null && known.equals(name)) {
      return known;
    }
    RECENT[slot] = name;
    return name;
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
    return (hash & NUMBERED) != 0;
  }

  public long number() {
    return Long.parseLong(spelling);
  }

  /** Whether this is {@code ""}, which LLVM takes for no name at all. */
  public boolean isEmpty() {
    return (hash & NAMELESS) != 0;
  }

  public boolean isIntrinsic() {
    return space == Space.GLOBAL
        && (spelling.startsWith("llvm.") || spelling.startsWith("\"llvm."));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Name name
        && hash == name.hash
        && space == name.space
        && spelling.equals(name.spelling);
  }

  @Override
  public int hashCode() {
    return hash;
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
