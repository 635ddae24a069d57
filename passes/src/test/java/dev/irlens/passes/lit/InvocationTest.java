package dev.irlens.passes.lit;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.transform.Pipeline;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class InvocationTest {
  private static final List<String> WORDS =
      List.of(
          "opt",
          "llc",
          "not",
          "%s",
          "< %s",
          "|",
          "&&",
          "2>&1",
          ">",
          "'",
          "\"",
          "\\",
          "-passes",
          "-passes=sroa",
          "-O2",
          "-mcpu",
          "gfx900",
          "-mattr=+a",
          "-load-pass-plugin=x.so",
          "-exec-on-ir-change=sh",
          "@flags",
          "-o",
          "-print-on-crash-path=x",
          "-mtriple=@file",
          ";",
          "\n; RUN:");

  @Test
  void readsFlagsAcrossContinuationsAndMacros() {
    var script =
        Script.read(
            Snapshot.of(
                """
        ; DEFINE: %{cpu} = -mcpu gfx900
        ; RUN: opt -S --passes='sroa,gvn' %s \\
        ; RUN:   | llc -O0 %{cpu} -amdgpu-flag=1 | FileCheck %s
        ; RUN: not llc < %s
        """));
    assertThat(Invocation.in(script, false, null))
        .containsExactly(
            new Invocation(
                Optional.of(new Pipeline("sroa,gvn", List.of())),
                Optional.of(List.of("-O0", "-mcpu=gfx900"))));
    assertThat(Invocation.in(script, true, null).get(0).llcFlags())
        .contains(List.of("-O0", "-mcpu=gfx900", "-amdgpu-flag=1"));
  }

  @Property(tries = 2000, seed = "6")
  void withoutTrustNoOtherFlagGetsThrough(@ForAll long seed) {
    var random = new Random(seed);
    var line =
        random
            .ints(random.nextInt(9), 0, WORDS.size())
            .mapToObj(WORDS::get)
            .collect(joining(" ", "; RUN: " + WORDS.get(random.nextInt(2)) + " %s ", ""));
    for (var invocation : Invocation.in(Script.read(Snapshot.of(line)), false, null)) {
      assertThat(
              Stream.concat(
                      invocation.pipeline().stream().map(Pipeline::flags),
                      invocation.llcFlags().stream())
                  .flatMap(List::stream))
          .allMatch(flag -> flag.matches("-O\\d|-m(cpu|attr|triple)=[^@]*"));
    }
  }
}
