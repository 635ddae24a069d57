package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.tests.SpillKernel.Machine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What irlens says a spill slot holds, against what the assembly of plain llc reloads from it. */
class SlotBlameTest {
  private static final int KERNELS = 2 * Integer.getInteger("irlens.rounds", 1);
  private static final Pattern SHOW = Pattern.compile("show (%\\S+)");
  private static final Pattern OFFSET =
      Pattern.compile("offset:(\\d+)|(-?\\d+)\\(%rsp|sp, #(\\d+)");
  private static final Pattern SLOT =
      Pattern.compile(
          "id: (\\d+), name: '', type: spill-slot, offset: (-?\\d+), size: (\\d+),[^}]*stack-id: default");

  @TempDir Path folder;

  private static final class Score {
    int held;
    int shared;
    int namedItself;
    final List<String> wrong = new ArrayList<>();
    final List<String> unnamed = new ArrayList<>();
  }

  @ParameterizedTest
  @EnumSource
  void slotsHoldWhatIsSaidOfThem(Machine machine) {
    Needs.tool("llc-22");
    var kernels = new HashMap<Path, SpillKernel>();
    for (int seed = 0; seed < KERNELS; seed++) {
      var kernel = new SpillKernel(machine, seed);
      kernels.put(Run.write(folder.resolve(machine + "-" + seed + ".ll"), kernel.text()), kernel);
    }
    var score = new Score();
    for (var report : Run.report("check", "--llvm", "22", "--passes", "none", kernels.keySet())) {
      var file = Path.of(report.path("path").asText());
      assertThat(Run.errors(report)).isEmpty();
      compare(report, kernels.get(file), truth(file, machine), score);
    }
    System.out.printf(
        "Slot blame on %s: %d wrong names. Of %d values in slots, %d of them shared, %d are named,"
            + " %d by their own name%n",
        machine.cpu,
        score.wrong.size(),
        score.held,
        score.shared,
        score.held - score.unnamed.size(),
        score.namedItself);
    assertThat(score.wrong.size() * 50).as("%s", score.wrong).isLessThan(score.held);
    assertThat(score.unnamed.size() * 10).as("%s", score.unnamed).isLessThan(score.held);
    assertThat(score.shared).isPositive();
  }

  @Test
  void theOracleSeesSwappedSlotsAndAnInnocentValue() {
    Needs.tool("llc-22");
    var kernel = new SpillKernel(Machine.X86, 0);
    var file = Run.write(folder.resolve("kernel.ll"), kernel.text());
    var report = Run.check("--llvm", "22", "--passes", "none", file);
    var truth = truth(file, Machine.X86);

    JsonNode swapped = report.deepCopy();
    ((ObjectNode) swapped.at("/spillSlots/0")).set("values", report.at("/spillSlots/1/values"));
    ((ObjectNode) swapped.at("/spillSlots/1")).set("values", report.at("/spillSlots/0/values"));
    JsonNode innocent = report.deepCopy();
    var condition = Pattern.compile("(%v\\d+) = icmp").matcher(kernel.text());
    assertThat(condition.find()).isTrue();
    ((ArrayNode) innocent.at("/spillSlots/0/values")).add(condition.group(1));
    for (var lie : List.of(swapped, innocent)) {
      var score = new Score();
      compare(lie, kernel, truth, score);
      assertThat(score.wrong).isNotEmpty();
    }
  }

  private static void compare(
      JsonNode report, SpillKernel kernel, Map<Integer, Set<String>> truth, Score score) {
    var file = Path.of(report.path("path").asText()).getFileName();
    var said = new HashMap<Integer, List<String>>();
    for (var slot : report.path("spillSlots")) {
      said.put(
          slot.path("slot").asInt(),
          slot.path("values").valueStream().map(JsonNode::asText).toList());
    }
    var slots = new HashSet<>(said.keySet());
    slots.addAll(truth.keySet());
    for (int slot : slots) {
      var names = said.getOrDefault(slot, List.of());
      var values = truth.getOrDefault(slot, Set.of());
      var allowed = new HashSet<String>();
      for (var value : values) {
        allowed.addAll(kernel.namesFor(value));
        score.held++;
        score.shared += values.size() > 1 ? 1 : 0;
        score.namedItself += names.contains(value) ? 1 : 0;
        if (Collections.disjoint(names, kernel.namesFor(value))) {
          score.unnamed.add(file + ": " + value + " in slot " + slot);
        }
      }
      names.stream()
          .filter(name -> !allowed.contains(name))
          .forEach(
              name -> score.wrong.add(file + ": " + name + " in slot " + slot + " of " + values));
    }
  }

  /** By slot, the values that are reloaded from it. Machine IR gives only the slots' offsets. */
  private static Map<Integer, Set<String>> truth(Path file, Machine machine) {
    var frame = Run.of("llc-22", "-stop-after=prologepilog", "-o", "-", file).ok().out();
    var size = Pattern.compile("stackSize: +(\\d+)").matcher(frame);
    assertThat(size.find()).isTrue();
    int returnAddress = machine == Machine.X86 ? 8 : 0;
    int base = machine.isGpu() ? 0 : Integer.parseInt(size.group(1)) + returnAddress;
    var slotAt = new HashMap<Integer, Integer>();
    for (var slot : SLOT.matcher(frame).results().toList()) {
      for (int i = 0; i < Integer.parseInt(slot.group(3)); i++) {
        slotAt.put(base + Integer.parseInt(slot.group(2)) + i, Integer.parseInt(slot.group(1)));
      }
    }

    var truth = new HashMap<Integer, Set<String>>();
    var reloaded = new HashSet<Integer>();
    for (var line : Run.of("llc-22", "-o", "-", file).ok().out().lines().toList()) {
      var show = SHOW.matcher(line);
      if (line.contains("clobber")) {
        reloaded.clear();
      } else if (line.endsWith("Reload")) {
        reloaded.add(offsetIn(line));
      } else if (show.find()) {
        for (int offset : reloaded) {
          assertThat(slotAt).as("%s in %s", line, file).containsKey(offset);
          truth.computeIfAbsent(slotAt.get(offset), none -> new HashSet<>()).add(show.group(1));
        }
      }
    }
    return truth;
  }

  private static int offsetIn(String reload) {
    var offset = OFFSET.matcher(reload);
    return offset.find() ? Integer.parseInt(offset.group().replaceAll("[^-\\d]", "")) : 0;
  }
}
