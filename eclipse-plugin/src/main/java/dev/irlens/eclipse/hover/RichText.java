package dev.irlens.eclipse.hover;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Text with the look of each of its runs, and no widget. */
final class RichText {
  /** A link is empty where there is none. */
  record Look(boolean bold, boolean italic, boolean code, String link) {
    static final Look PLAIN = new Look(false, false, false, "");

    Look withBold() {
      return new Look(true, italic, code, link);
    }

    Look withItalic() {
      return new Look(bold, true, code, link);
    }

    Look withCode() {
      return new Look(bold, italic, true, link);
    }

    Look withLink(String address) {
      return new Look(bold, italic, code, address);
    }
  }

  record Run(String text, Look look) {}

  private final List<Run> runs = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();
  private final Set<Integer> rigid = new HashSet<>();

  void add(String more, Look look) {
    if (!more.isEmpty()) {
      runs.add(new Run(more, look));
      text.append(more);
    }
  }

  void startBlock() {
    if (!text.isEmpty()) {
      add("\n\n", Look.PLAIN);
    }
  }

  /** Marks the line that starts here as one that wrapping would spoil. */
  void keepLineWhole() {
    rigid.add(text.length());
  }

  boolean isKeptWhole(int lineStart) {
    return rigid.contains(lineStart);
  }

  String text() {
    return text.toString();
  }

  List<Run> runs() {
    return runs;
  }
}
