package dev.irlens.passes.failure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.passes.tool.Outcome;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/**
 * These forms are recorded, as macOS and Windows cannot run here. The forms of Linux are tested on
 * real crashes.
 */
class FailureTest {
  private static final String WINDOWS =
      """
      Assertion failed: hasUseList(), file C:\\src\\llvm\\include\\llvm/IR/Value.h, line 358\r
      PLEASE submit a bug report and include the crash backtrace.\r
      Stack dump:\r
      0.\tProgram arguments: opt.exe -passes=coro-split\r
      1.\tRunning pass "cgscc(coro-split,coro-split)" on module "<stdin>"\r
      2.\tWhile splitting coroutine @f\r
      Exception Code: 0x80000003\r
       #0 0x00007ff6a1b2c3d4 HandleAbort C:\\src\\llvm\\lib\\Support\\Windows\\Signals.inc:429:0\r
       #1 0x00007ffb11112222 (C:\\Windows\\System32\\ucrtbase.dll+0xc1989)\r
       #2 0x00007ff6a1b2c3e4 llvm::Value::materialized_user_begin(void) C:\\src\\llvm\\include\\llvm\\IR\\Value.h:358:0\r
       #3 0x00007ff6a1b2c3f4 llvm::CoroSplitPass::run(class llvm::LazyCallGraph::SCC &) C:\\src\\llvm\\CoroSplit.cpp:2200:0\r
      """;

  private static final String MACOS =
      """
      Assertion failed: (isa<To>(Val) && "wrong type"), function cast, file Casting.h, line 578.
      Stack dump:
      1.\tRunning pass "sroa<modify-cfg>" on function "g"
      0  opt                      0x0000000104a3c1d8 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) + 56
      1  libsystem_c.dylib        0x000000018f1a1a30 abort + 180
      2  opt                      0x0000000104b00000 (anonymous namespace)::SROA::runOnAlloca(llvm::AllocaInst&) + 12
      """;

  @Test
  void readsAnAssertionOnWindows() {
    var failure = read(WINDOWS, 0x80000003);
    assertThat(failure.reason()).isEqualTo("assertion hasUseList() failed at Value.h:358");
    assertThat(failure.symbol()).isEqualTo("f");
    assertThat(failure.pass()).isEqualTo("CoroSplitPass");
    assertThat(failure.frames())
        .containsExactly("llvm::Value::materialized_user_begin", "llvm::CoroSplitPass::run");
  }

  @Test
  void readsAnExceptionOnWindows() {
    assertThat(read("Stack dump:\r\nException Code: 0xC0000005\r\n", 0xC0000005).reason())
        .isEqualTo("exception 0xC0000005");
  }

  @Test
  void readsAnAssertionOnMacOs() {
    var failure = read(MACOS, 134);
    assertThat(failure.reason())
        .isEqualTo("assertion isa<To>(Val) && \"wrong type\" failed at Casting.h:578");
    assertThat(List.of(failure.pass(), failure.symbol())).containsExactly("sroa", "g");
    assertThat(failure.frames()).containsExactly("SROA::runOnAlloca");
  }

  @Property(tries = 300, seed = "5")
  void anyPartOfACrashLogGivesAReason(@ForAll long seed) {
    var random = new Random(seed);
    var log = new StringBuilder(WINDOWS + MACOS);
    for (int i = 0; i < 4; i++) {
      int at = random.nextInt(log.length());
      log.delete(at, at + random.nextInt(120));
    }
    assertThat(read(log.toString(), random.nextInt(256)).reason()).isNotBlank();
  }

  private static Failure read(String errors, int status) {
    return Failure.read(
        "opt", new Outcome(Outcome.Ending.EXITED, status, new byte[0], errors, Map.of()));
  }
}
