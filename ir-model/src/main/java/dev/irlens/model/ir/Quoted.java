package dev.irlens.model.ir;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/** LLVM's quoted strings, whose only escapes are a doubled backslash and two hex digits. */
public final class Quoted {
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private Quoted() {}

  /** The bytes that a string, given with its quotes, stands for. */
  public static byte[] bytes(String quoted) {
    byte[] in = quoted.substring(1, Math.max(1, quoted.length() - 1)).getBytes(UTF_8);
    var out = new ByteArrayOutputStream(in.length);
    for (int i = 0; i < in.length; i++) {
      if (in[i] == '\\' && i + 1 < in.length && in[i + 1] == '\\') {
        out.write(in[i++]);
      } else if (in[i] == '\\'
          && i + 2 < in.length
          && HexFormat.isHexDigit(in[i + 1])
          && HexFormat.isHexDigit(in[i + 2])) {
        out.write(HexFormat.fromHexDigit(in[i + 1]) * 16 + HexFormat.fromHexDigit(in[i + 2]));
        i += 2;
      } else {
        out.write(in[i]);
      }
    }
    return out.toByteArray();
  }

  public static String text(String quoted) {
    return new String(bytes(quoted), UTF_8);
  }

  public static String of(String text) {
    return of(text.getBytes(UTF_8));
  }

  static String of(byte[] bytes) {
    var out = new StringBuilder("\"");
    for (byte each : bytes) {
      if (each == '\\') {
        out.append("\\\\");
      } else if (each >= ' ' && each < 127 && each != '"') {
        out.append((char) each);
      } else {
        out.append('\\').append(HEX.toHexDigits(each));
      }
    }
    return out.append('"').toString();
  }
}
