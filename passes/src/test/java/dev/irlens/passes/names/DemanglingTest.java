package dev.irlens.passes.names;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.model.ir.Name;
import java.util.HashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The long names are as llvm-cxxfilt prints them. */
class DemanglingTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '"',
      value = {
        "net::serve(int, std::__1::basic_string<char, std::__1::char_traits<char>>) ¦ net::serve(int, basic_string)",
        "std::__1::pair<int, long> make[abi:ne22]<int, long>(int&&) ¦ make(int&&)",
        "bool std::__1::operator<<char>(std::__1::A<char> const&) ¦ std::operator<(A const&)",
        "Cell::operator->() const ¦ Cell::operator->() const",
        "operator new(unsigned long) ¦ operator new(unsigned long)",
        "Cell::operator bool() const ¦ Cell::operator bool() const",
        "(anonymous namespace)::run(int)::'lambda'(long)::operator()(long) const ¦ run::'lambda'::operator()(long) const",
        "core::ptr::drop_in_place::<(u8, u16)> ¦ core::ptr::drop_in_place::<(u8, u16)>",
        "vtable for Cell ¦ vtable for Cell",
        "_$LT$core..task..Poll$LT$T$GT$$u20$as$u20$core..fmt..Debug$GT$::fmt::h0123456789abcdef ¦ <Poll<T> as Debug>::fmt"
      })
  void aNameThatIsAloneIsShort(String full, String brief) {
    assertThat(of(full).brief("_Z0")).contains(brief);
  }

  @Test
  void namesGrowOnlyUntilTheyDiffer() {
    var names =
        of(
            "int twice<int>(ns::Box<int>)",
            "long twice<long>(ns::Box<long>)",
            "twice(char)",
            "Cell::Cell()",
            "Cell::Cell()");
    var briefs = IntStream.range(0, 5).mapToObj(i -> names.brief("_Z" + i).orElseThrow()).toList();
    assertThat(briefs)
        .startsWith("twice<int>(Box<int>)", "twice<long>(Box<long>)", "twice(char)")
        .doesNotHaveDuplicates();
    assertThat(briefs.get(3)).matches("Cell::Cell\\(\\) #\\w{4}");
    assertThat(names.meantBy("twice")).hasSize(3);
    assertThat(names.meantBy("twice<long>(Box<long>)"))
        .containsExactly(Name.plain(Name.Space.GLOBAL, "_Z1"));
  }

  @Test
  void aMessageGetsTheNamesOfSymbolsAndOfTheirClones() {
    assertThat(
            of("f(int)")
                .in(
                    "@_Z0 calls @\"_Z0\" from @_Z0.resume, in function _Z0. But not @_Z01 or %_Z0x."))
        .isEqualTo(
            "`f(int)` calls `f(int)` from `f(int) (.resume)`, in function `f(int)`. But not @_Z01 or %_Z0x.");
  }

  private static Demangling of(String... names) {
    var all = new HashMap<Name, String>();
    for (var name : names) {
      all.put(Name.plain(Name.Space.GLOBAL, "_Z" + all.size()), name);
    }
    return Demangling.of(all);
  }
}
