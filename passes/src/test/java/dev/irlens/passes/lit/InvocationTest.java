package dev.irlens.passes.lit;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.tool.Toolchain;
import dev.irlens.passes.tool.Trust;
import dev.irlens.passes.transform.Pipeline;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InvocationTest {
  private static final Trust UNTRUSTED = new Trust(false, List.of());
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
    assertThat(Invocation.in(script, UNTRUSTED, null))
        .containsExactly(
            new Invocation(
                script.lines().get(0).span(),
                Optional.of(new Pipeline("sroa,gvn", List.of())),
                Optional.of(List.of("-O0", "-mcpu=gfx900")),
                List.of(),
                MachineVerifier.USUAL,
                List.of("-amdgpu-flag=1")));
    assertThat(Invocation.in(script, new Trust(true, List.of()), null).get(0).llcFlags())
        .contains(List.of("-O0", "-mcpu=gfx900", "-amdgpu-flag=1"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      value = {
        "llc -target-abi lp64d -O1 < %s                       ¦ true  ¦                ¦"
            + " -target-abi=lp64d -O1",
        "opt -mtriple=aarch64 -O1 %s | llc                    ¦ false ¦ default<O1>    ¦"
            + " -mtriple=aarch64",
        "opt -passes=sroa -passes=gvn %s                      ¦ false ¦ gvn            ¦",
        "opt -structurizecfg %s | llc                         ¦ true  ¦ verify         ¦",
        "opt -load-pass-plugin a.so -passes=lower %s | llc    ¦ false ¦ verify         ¦",
        "opt -passes=sroa %s | opt -O1 | llvm-dis | llc -O0   ¦ false ¦ sroa|default<O1> ¦ -O0",
        "opt -passes=sroa %s | llvm-extract -func=f | llc     ¦ false ¦ sroa           ¦",
        "llvm-as < %s | llc -O1                               ¦ false ¦                ¦ -O1",
        "llc %s -O1 %if asserts %{ -O0 %} %else %{ -O3 %}     ¦ false ¦                ¦ -O1"
      })
  void takesOnlyWhatItCanRunAlike(String line, boolean trusted, String passes, String llcFlags) {
    var invocation =
        Invocation.in(
                Script.read(Snapshot.of("; RUN: " + line)), new Trust(trusted, List.of()), null)
            .get(0);
    assertThat(invocation.pipeline().map(Pipeline::title).orElse(null)).isEqualTo(passes);
    assertThat(invocation.llcFlags().map(flags -> String.join(" ", flags)).orElse(null))
        .isEqualTo(llcFlags);
  }

  @Test
  void aPatternThatWouldNeverEndMatchesNothing() {
    var toolchain =
        new Toolchain(
            Toolchain.Origin.CHOSEN,
            Path.of(""),
            "",
            "22",
            "Default target: x86_64-unknown-linux-gnu");
    assertThat(
            Stream.of(
                    "target={{(i686|x86_64)-.*}}-linux{{.*}}",
                    "target={{(((.*)*)*)*\\1\\2y}}",
                    "target-x86_64")
                .map(new Features(toolchain, Suite.NONE)::holds))
        .containsExactly(true, false, true);
  }

  @Test
  void macrosThatDoubleEachOtherStopGrowing() {
    var text =
        IntStream.range(0, 60)
            .mapToObj(i -> "; DEFINE: %{m" + (i + 1) + "} = %{m" + i + "}%{m" + i + "}\n")
            .collect(joining("", "", "; RUN: opt %{m60}"));
    assertThat(Script.read(Snapshot.of(text)).lines().get(0).command())
        .hasSizeBetween(1 << 14, 1 << 16);
  }

  @Property(tries = 2000, seed = "6")
  void withoutTrustNoOtherFlagGetsThrough(@ForAll long seed) {
    var random = new Random(seed);
    var line =
        random
            .ints(random.nextInt(9), 0, WORDS.size())
            .mapToObj(WORDS::get)
            .collect(joining(" ", "; RUN: " + WORDS.get(random.nextInt(2)) + " %s ", ""));
    for (var invocation : Invocation.in(Script.read(Snapshot.of(line)), UNTRUSTED, null)) {
      assertThat(
              Stream.concat(
                      invocation.pipeline().stream().map(Pipeline::allFlags),
                      invocation.llcFlags().stream())
                  .flatMap(List::stream))
          .allMatch(flag -> flag.matches("-O\\d|-m(cpu|attr|triple)=[^@]*"));
    }
  }
}
