package dev.irlens.codegen;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ListingTest {
  @Test
  void spillsAndReloadsAreToldApartByTheCommentsOfLlc() {
    var listing =
        new Listing(
            "\tmovq\t%rdi, 8(%rsp) # 8-byte Spill\n\tcallq\tSpill\n\taddq\t8(%rsp), %rax # 8-byte Folded Reload\n",
            "asm");
    assertThat(listing.spillLines()).containsExactly(0);
    assertThat(listing.reloadLines()).containsExactly(2);
  }

  @Test
  void aCommentedClauseStandsForItsInstructions() {
    var text =
        "\ts_clause 0x1 ; 8-byte Folded Spill\n\tscratch_store_b32 off, v0, off\n\tscratch_store_b32 off, v1, off offset:4\n\ts_endpgm\n";
    assertThat(new Listing(text, "gcn").spillLines()).containsExactly(1, 2);
  }
}
