package dev.irlens.passes.knowledge;

import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.OwnNames;
import java.math.BigInteger;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What LLVM's analyses say of one function, in its own notation.
 *
 * @param values by the index of the instruction
 * @param loops by the name of the header
 */
public record Analyses(Map<Integer, Map<Fact, String>> values, Map<Name, Trips> loops) {
  private static final String PRINTERS =
      "print<scalar-evolution>,print<demanded-bits>,print<cost-model>";
  private static final Pattern DEFINED = Pattern.compile("  %(irl\\d+_) = .*");
  private static final Pattern EVOLUTION =
      Pattern.compile("  -->  (.*?) U: (\\S+) S: (\\S+)(?:\\s.*)?");
  private static final Pattern EXIT = Pattern.compile("\\sExits: ([^\\t]+)");
  private static final Pattern DEMANDED =
      Pattern.compile("DemandedBits: (0x\\p{XDigit}+) for +%(irl\\d+_) = .*");
  private static final Pattern COST =
      Pattern.compile(
          "Cost Model: Found an estimated cost of (\\d+) for instruction: +%(irl\\d+_) = .*");
  private static final Pattern COUNT =
      Pattern.compile(
          "Loop %(\".*\"|\\S+): (?:<multiple exits> )?(constant max )?backedge-taken count is"
              + " (.*?)(?:, actual taken count.*)?");

  /** A kind of statement about a value. */
  public enum Fact {
    EVOLUTION,
    EXIT_VALUE,
    UNSIGNED_RANGE,
    SIGNED_RANGE,
    DEMANDED_BITS,
    COST
  }

  /**
   * How often a loop's header runs each time that the loop is entered.
   *
   * @param exact a number or an expression, if LLVM has one
   * @param most a number, if LLVM has one
   */
  public record Trips(@Nullable String exact, @Nullable String most, Printer.Form form) {}

  public static Analyses of(Printer printer, Name function) {
    var snapshot = printer.extract().snapshot();
    var body = Body.of(snapshot.function(function).orElseThrow());
    var found = new Analyses(new HashMap<>(), new HashMap<>());
    var log = printer.print(List.of(function), Printer.Form.AS_WRITTEN, PRINTERS);
    found.readValues(log, function);
    found.readLoops(log, function, Printer.Form.AS_WRITTEN);
    if (body.instructions().stream().anyMatch(inst -> inst.opcode() == Opcode.ALLOCA)) {
      var form = Printer.Form.AFTER_SROA;
      found.readLoops(
          printer.print(List.of(function), form, "print<scalar-evolution>"), function, form);
    }
    return found;
  }

  private void readValues(Printer.Log log, Name function) {
    var annotated = log.annotated();
    var tag = "";
    for (var line : log.text().lines().toList()) {
      var defined = DEFINED.matcher(line);
      var evolution = EVOLUTION.matcher(line);
      var demanded = DEMANDED.matcher(line);
      var cost = COST.matcher(line);
      if (evolution.matches()) {
        var facts = factsOf(tag, annotated);
        // Of a value that it cannot see into, LLVM gives the name.
        if (!evolution.group(1).equals("%" + tag)) {
          facts.put(Fact.EVOLUTION, OwnNames.in(evolution.group(1), annotated, function));
        }
        facts.put(Fact.UNSIGNED_RANGE, evolution.group(2));
        facts.put(Fact.SIGNED_RANGE, evolution.group(3));
        var exit = EXIT.matcher(line);
        if (exit.find() && !exit.group(1).equals(evolution.group(1))) {
          facts.put(Fact.EXIT_VALUE, OwnNames.in(exit.group(1), annotated, function));
        }
        facts.values().removeAll(Set.of("full-set", "<<Unknown>>"));
      } else if (demanded.matches()) {
        factsOf(demanded.group(2), annotated).put(Fact.DEMANDED_BITS, demanded.group(1));
      } else if (cost.matches()) {
        factsOf(cost.group(2), annotated).put(Fact.COST, cost.group(1));
      }
      tag = defined.matches() ? defined.group(1) : "";
    }
  }

  private Map<Fact, String> factsOf(String tag, Annotated annotated) {
    int index = annotated.ofName(tag).map(origin -> origin.site().instruction()).orElse(-1);
    return values.computeIfAbsent(index, none -> new EnumMap<>(Fact.class));
  }

  private void readLoops(Printer.Log log, Name function, Printer.Form form) {
    var read = new HashMap<Name, Trips>();
    for (var line : log.text().lines().toList()) {
      var count = COUNT.matcher(line.stripTrailing());
      if (count.matches()) {
        var header = Name.written(Name.Space.LOCAL, count.group(1).replace("irlens.block.", ""));
        var trips = plusOne(OwnNames.in(count.group(3), log.annotated(), function));
        var earlier = read.getOrDefault(header, new Trips(null, null, form));
        read.put(
            header,
            count.group(2) == null
                ? new Trips(trips, earlier.most, form)
                : new Trips(earlier.exact, trips.matches("\\d+") ? trips : null, form));
      }
    }
    read.forEach(
        (header, trips) ->
            loops.merge(header, trips, (first, later) -> first.exact != null ? first : later));
  }

  /** LLVM counts the back edges, and prints that unsigned number with a sign. */
  private static String plusOne(String count) {
    var number = Pattern.compile("(?:i(\\d{1,3}) )?(-?\\d+)").matcher(count);
    if (!number.matches()) {
      return "1 + " + count;
    }
    var value = new BigInteger(number.group(2));
    if (value.signum() < 0) {
      if (number.group(1) == null) {
        return "1 + (" + count + " read as unsigned)";
      }
      value = value.add(BigInteger.ONE.shiftLeft(Integer.parseInt(number.group(1))));
    }
    return value.add(BigInteger.ONE).toString();
  }
}
