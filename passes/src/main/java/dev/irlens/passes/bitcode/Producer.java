package dev.irlens.passes.bitcode;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The LLVM that wrote some bitcode. An older LLVM names it only when it fails, and may as well read
 * the file and misunderstand it, so the identification block is read here.
 */
public record Producer(String version, int major) {
  private static final int MAGIC = 0xDEC04342;
  private static final int WRAPPER_MAGIC = 0x0B17C0DE;
  private static final int WRAPPER_OFFSET = 8;
  private static final int ENTER_BLOCK = 1;
  private static final int DEFINE_ABBREVIATION = 2;
  private static final int PLAIN_RECORD = 3;
  private static final int IDENTIFICATION_BLOCK = 13;
  private static final int FIXED = 1;
  private static final int VARIABLE = 2;
  private static final int LONGEST = 200;
  private static final String SIX_BIT_CHARACTERS =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

  /** Apple's compilers give a number of their own. */
  private static final Pattern LLVM = Pattern.compile("LLVM((\\d{1,4})\\.[\\w.-]*)");

  /** Whether the bytes start as bitcode does, bare or in Darwin's wrapper. */
  public static boolean isBitcode(byte[] bytes) {
    return bytes.length >= Integer.BYTES
        && (word(bytes, 0) == MAGIC || word(bytes, 0) == WRAPPER_MAGIC);
  }

  public static Optional<Producer> of(byte[] bitcode) {
    try {
      int start = word(bitcode, 0) == WRAPPER_MAGIC ? word(bitcode, WRAPPER_OFFSET) : 0;
      var name = LLVM.matcher(identification(new Bits(bitcode, start + (long) Integer.BYTES)));
      return name.matches()
          ? Optional.of(new Producer(name.group(1), Integer.parseInt(name.group(2))))
          : Optional.empty();
    } catch (IndexOutOfBoundsException cutShort) {
      return Optional.empty();
    }
  }

  /** The first record of the first block, which is abbreviated if six bits hold each character. */
  private static String identification(Bits bits) {
    if (bits.fixed(2) != ENTER_BLOCK || bits.variable(8) != IDENTIFICATION_BLOCK) {
      return "";
    }
    int width = bits.variable(4);
    bits.skipBlockLength();
    int entry = bits.fixed(Math.min(width, Integer.SIZE));
    if (entry == DEFINE_ABBREVIATION) {
      skipAbbreviation(bits);
      entry = bits.fixed(width);
    }
    boolean plain = entry == PLAIN_RECORD;
    if (plain) {
      bits.variable(6);
    }
    var text = new StringBuilder();
    for (int left = Math.min(bits.variable(6), LONGEST); left > 0; left--) {
      text.append(plain ? (char) bits.variable(6) : SIX_BIT_CHARACTERS.charAt(bits.fixed(6)));
    }
    return text.toString();
  }

  private static void skipAbbreviation(Bits bits) {
    for (int left = bits.variable(5); left > 0; left--) {
      if (bits.fixed(1) == 1) {
        bits.variable(8);
        continue;
      }
      int encoding = bits.fixed(3);
      if (encoding == FIXED || encoding == VARIABLE) {
        bits.variable(5);
      }
    }
  }

  private static int word(byte[] bytes, int offset) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(offset);
  }

  private static final class Bits {
    private final byte[] bytes;
    private long position;

    Bits(byte[] bytes, long start) {
      this.bytes = bytes;
      position = start * Byte.SIZE;
    }

    int fixed(int width) {
      int value = 0;
      for (int i = 0; i < width; i++, position++) {
        value |= ((bytes[(int) (position / Byte.SIZE)] >> (int) (position % Byte.SIZE)) & 1) << i;
      }
      return value;
    }

    /** The top bit of each group says that another follows. */
    int variable(int width) {
      int value = 0;
      for (int shift = 0; ; shift += width - 1) {
        value |= fixed(width - 1) << shift;
        if (fixed(1) == 0) {
          return value;
        }
      }
    }

    void skipBlockLength() {
      position += Math.floorMod(-position, Integer.SIZE) + Integer.SIZE;
    }
  }
}
