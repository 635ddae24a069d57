package dev.irlens.eclipse.colour;

import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.StyleRange;
import org.eclipse.swt.graphics.Color;

/** The look of each token type, on a light or a dark background. */
public final class Palette {
  /** Not a type of LSP's, but the look of code that a diagnostic calls unnecessary. */
  public static final String FADED = "faded";

  private Palette() {}

  public static StyleRange style(String type, Color background) {
    boolean dark = background.getRGB().getHSB()[2] < 0.5;
    int rgb =
        switch (type) {
          case "keyword" -> dark ? 0xE08BC4 : 0x7F0055;
          case "modifier", "property" -> dark ? 0xC4A7F0 : 0x7042A8;
          case "type", "struct" -> dark ? 0x5CCFBF : 0x00707A;
          case "function" -> dark ? 0xE8D288 : 0x7A5200;
          case "variable", "parameter" -> dark ? 0x9CCBF5 : 0x173F9C;
          case "label", "macro" -> dark ? 0xF0A870 : 0xA8480C;
          case "number" -> dark ? 0xB4D89C : 0x0A7040;
          case "string" -> dark ? 0xE8A090 : 0xA82020;
          case "comment" -> dark ? 0x86A886 : 0x3F7F5F;
          default -> 0x8C8C8C;
        };
    var style = new StyleRange();
    style.foreground = new Color(rgb >> 16, (rgb >> 8) & 0xFF, rgb & 0xFF);
    style.fontStyle = type.equals("keyword") ? SWT.BOLD : SWT.NORMAL;
    return style;
  }
}
