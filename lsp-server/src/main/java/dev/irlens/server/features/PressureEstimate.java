package dev.irlens.server.features;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Liveness;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.types.DataLayout;
import dev.irlens.model.types.Types;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * An estimate of register pressure from the liveness of the text's own values, before any pass.
 *
 * @param words for each instruction, the 32-bit words that are live after it
 */
public record PressureEstimate(
    List<Span> instructions, List<Long> words, long peak, Span peakAt, List<Local> liveAtPeak) {
  private static final int WORD = 4;

  public static Optional<PressureEstimate> of(Snapshot snapshot, Part function) {
    var body = Body.of(function);
    if (!body.isIntact() || body.instructions().isEmpty()) {
      return Optional.empty();
    }
    var types = new Types(snapshot);
    var layout = new DataLayout(snapshot);
    // The address of an alloca is a constant offset, and takes no register.
    ToIntFunction<Local> weight =
        local ->
            local.inst() != null && local.inst().opcode() == Opcode.ALLOCA
                ? 0
                : layout
                    .of(types.of(local))
                    .map(each -> (int) Math.min(1 << 20, (each.size() + WORD - 1) / WORD))
                    .orElse(0);
    var liveness = new Liveness(body);
    var words = Arrays.stream(liveness.pressure(weight)).boxed().toList();
    long peak = Collections.max(words);
    var inst = body.instructions().get(words.indexOf(peak));
    var live =
        Stream.concat(
                liveness.across(inst).stream(),
                Stream.ofNullable(inst.result()).filter(result -> !result.uses().isEmpty()))
            .filter(local -> weight.applyAsInt(local) > 0)
            .sorted(Comparator.comparingInt(weight).reversed())
            .toList();
    return Optional.of(
        new PressureEstimate(
            body.instructions().stream().map(each -> each.span().shift(function.start())).toList(),
            words,
            peak,
            inst.span().shift(function.start()),
            live));
  }
}
