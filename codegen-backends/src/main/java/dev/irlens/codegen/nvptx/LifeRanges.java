package dev.irlens.codegen.nvptx;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads the table that {@code nvdisasm -lrm narrow} prints beside the instructions. */
final class LifeRanges {
  private static final Pattern FIRST_CELL = Pattern.compile("// \\|([^|]*)\\|");
  private static final Pattern DIGITS = Pattern.compile("[ #\\d]*\\d *");

  /**
   * The general registers at one instruction.
   *
   * @param marks by register: {@code ^} written, {@code v} read, {@code x} both, {@code :} live
   */
  record Row(int live, String marks) {
    static final Row NONE = new Row(0, "");

    char mark(int register) {
      return register < marks.length() ? marks.charAt(register) : ' ';
    }
  }

  private LifeRanges() {}

  static Map<Sass.Address, Row> read(String listing) {
    var rows = new HashMap<Sass.Address, Row>();
    var kernel = "";
    var heading = new ArrayList<String>();
    int[] registers = {};
    for (var line : listing.lines().toList()) {
      var section = Sass.SECTION.matcher(line);
      var code = Sass.CODE.matcher(line);
      var table = FIRST_CELL.matcher(line);
      boolean inTable = table.find();
      if (section.matches()) {
        kernel = section.group(1);
        heading.clear();
      } else if (inTable && code.lookingAt() && !heading.isEmpty()) {
        var cell = table.group(1);
        int live =
            requireNonNullElse(
                Ints.tryParse(
                    cell.substring(0, heading.get(heading.size() - 1).indexOf('#') + 1).strip()),
                0);
        rows.put(new Sass.Address(kernel, code.group(1)), new Row(live, marks(cell, registers)));
      } else if (inTable
          && line.substring(0, table.start()).isBlank()
          && DIGITS.matcher(table.group(1)).matches()) {
        heading.add(table.group(1));
        registers = registers(heading);
      }
    }
    return rows;
  }

  /** The register of each column, whose number is written downwards; -1 for none. */
  private static int[] registers(List<String> heading) {
    int[] registers = new int[heading.get(0).length()];
    for (int column = 0; column < registers.length; column++) {
      var digits = new StringBuilder();
      for (var row : heading) {
        digits.append(column < row.length() ? row.charAt(column) : ' ');
      }
      registers[column] = requireNonNullElse(Ints.tryParse(digits.toString().strip()), -1);
    }
    return registers;
  }

  private static String marks(String cell, int[] registers) {
    char[] marks = " ".repeat(Multiprocessor.MOST_REGISTERS + 1).toCharArray();
    for (int column = 0; column < Math.min(cell.length(), registers.length); column++) {
      if (registers[column] >= 0 && registers[column] < marks.length) {
        marks[registers[column]] = cell.charAt(column);
      }
    }
    return new String(marks).stripTrailing();
  }
}
