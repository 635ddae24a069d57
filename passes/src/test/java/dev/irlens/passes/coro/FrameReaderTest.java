package dev.irlens.passes.coro;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.source.Extract;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The output here is written by hand in the form of LLVM after 22, which cannot run here. */
class FrameReaderTest {
  @Test
  void readsAFrameThatIsAddressedByBytes() {
    var source =
        Snapshot.of(
            """
        define void @f(i32 %n) presplitcoroutine {
          %page = alloca [20 x i8]
          %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
          ret void
        }
        """);
    var split =
        Snapshot.of(
            """
        define void @f(i32 %irl1_, ptr %frame) {
          %destroy.addr = getelementptr inbounds i8, ptr %frame, i64 8
          %irl2_.reload.addr = getelementptr inbounds i8, ptr %frame, i64 16
          %irl1_.spill.addr = getelementptr inbounds i8, ptr %frame, i64 36
          store i32 %irl1_, ptr %irl1_.spill.addr
          %index.addr1 = getelementptr inbounds i8, ptr %frame, i64 40
          store i1 false, ptr %index.addr1
          %unrelated = getelementptr inbounds i8, ptr %irl2_.reload.addr, i64 4
          ret void
        }
        """);
    var bare =
        new Frame(Name.plain(Name.Space.GLOBAL, "f"), 48, 8, List.of(), List.of(), List.of());
    var frame =
        new FrameReader(bare, source, split, Extract.whole(source).annotate(), source).read();
    assertThat(
            frame.fields().stream()
                .map(
                    field ->
                        field.offset()
                            + "+"
                            + field.size()
                            + " "
                            + field.kind().id()
                            + " "
                            + frame.describe(field)))
        .containsExactly(
            "0+8 resume resume function",
            "8+8 destroy destroy function",
            "16+20 alloca %page",
            "36+4 spill %n",
            "40+1 index suspend index",
            "41+7 padding padding");
  }
}
