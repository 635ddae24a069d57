package dev.irlens.codegen.amdgpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.codegen.backend.Figure;
import java.util.Map;
import org.junit.jupiter.api.Test;

class KernelMetadataTest {
  private static final String LISTING =
      """
      \t.amdgpu_metadata
      ---
      amdhsa.kernels:
        - .agpr_count:     0
          .args:
            - .name:           argument
              .size:           8
          .name:           plain
          .sgpr_count:     12
          .vgpr_count:     41
        - .agpr_count:     8
          .name:           '1st'
          .sgpr_count:     6
          .vgpr_count:     24
      amdhsa.target:   amdgcn-amd-amdhsa--gfx90a
      ...
      """;

  @Test
  void aKernelGoesByItsOwnNameAndNotThatOfAnArgument() {
    assertThat(KernelMetadata.read(LISTING).get("plain"))
        .isEqualTo(Map.of(Figure.AGPRS, 0L, Figure.SGPRS, 12L, Figure.VGPRS, 41L));
  }

  @Test
  void aCountThatTakesInTheAgprsIsLeftOut() {
    assertThat(KernelMetadata.read(LISTING).get("1st"))
        .isEqualTo(Map.of(Figure.AGPRS, 8L, Figure.SGPRS, 6L));
  }

  @Test
  void aListingWithoutMetadataHasNoKernels() {
    assertThat(KernelMetadata.read("f:\n\ts_endpgm\n")).isEmpty();
  }
}
