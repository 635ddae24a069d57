package dev.irlens.passes.source;

import dev.irlens.model.ir.Name;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts the text's own names back into what LLVM prints about an annotated copy. */
public final class OwnNames {
  private static final Pattern TAGGED = Pattern.compile("%?(irl\\d{1,9}_)([\\w.]*)");

  private OwnNames() {}

  public static String in(String text, Annotated annotated, Name function) {
    return TAGGED
        .matcher(text.replace("irlens.block.", ""))
        .replaceAll(
            tag -> {
              var site = annotated.ofName(tag.group(1)).map(Annotated.Origin::site).orElse(null);
              if (site == null || site.value() == null) {
                return "$0";
              }
              var suffix = tag.group(2).matches("\\d.*") ? "." + tag.group(2) : tag.group(2);
              // A callee's value may have the name of one of the function's own.
              var mark = site.function().equals(function) || suffix.contains(".i") ? "" : ".i";
              return Matcher.quoteReplacement(site.value() + suffix + mark);
            });
  }
}
