package dev.irlens.passes.coro;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import org.junit.jupiter.api.Test;

/** A body that is parsed again stands for one that is built again after it was collected. */
class CoroutinesTest {
  private static final String TEXT =
      """
      define void @f(i32 %n) presplitcoroutine {
        %page = alloca [2048 x i8]
        %first = call i8 @llvm.coro.suspend(token none, i1 false)
        call void @llvm.lifetime.start.p0(ptr %page)
        store i32 %n, ptr %page
        %second = call i8 @llvm.coro.suspend(token none, i1 false)
        %read = load i32, ptr %page
        call void @llvm.lifetime.end.p0(ptr %page)
        %third = call i8 @llvm.coro.suspend(token none, i1 false)
        ret void
      }
      """;

  private final Body earlier = body();
  private final Body body = body();

  @Test
  void aValueOfAnEarlierBodyCrossesTheSameSuspends() {
    assertThat(earlier).isNotSameAs(body);
    assertThat(Coroutines.suspendsCrossed(body, earlier.local(Name.plain(Name.Space.LOCAL, "n"))))
        .map(Inst::result)
        .map(Local::toString)
        .containsExactly("%first");
    assertThat(
            Coroutines.suspendsCrossed(body, earlier.local(Name.plain(Name.Space.LOCAL, "page"))))
        .map(Inst::result)
        .map(Local::toString)
        .containsExactly("%second");
  }

  @Test
  void aSuspendOfAnEarlierBodyKeepsTheSameValues() {
    assertThat(Coroutines.suspends(earlier))
        .map(suspend -> Coroutines.liveAcross(body, suspend).toString())
        .containsExactly("[%n]", "[%page]", "[]");
  }

  private static Body body() {
    return Body.of(Snapshot.of(TEXT).functions().get(0));
  }
}
