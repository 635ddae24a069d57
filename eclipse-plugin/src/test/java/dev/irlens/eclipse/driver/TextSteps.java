package dev.irlens.eclipse.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.core.resources.IProject;
import org.eclipse.jface.viewers.StructuredSelection;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.graphics.Image;
import org.eclipse.swt.graphics.RGB;
import org.eclipse.swt.widgets.Control;
import org.eclipse.ui.IPageLayout;
import org.eclipse.ui.part.ISetSelectionTarget;
import org.eclipse.ui.texteditor.AbstractTextEditor;

/** The steps of the scenario in which a command opens or changes a text. */
record TextSteps(User user, IProject project) {
  private static final RGB KEYWORD_COLOUR = new RGB(0x7F, 0x00, 0x55);
  private static final Path FIXTURES =
      Path.of(System.getProperty("irlens.root"), "vscode-extension/test/fixtures");

  void lens() throws Exception {
    user.caret("|; Hover");
    user.expect(() -> assertThat(Screen.minings()).anyMatch(label -> label.startsWith("Frame: ")));
    user.clickAbove("de|fine ptr @lines");
    expectBeside("coroutine.splitFunctions.ll", "@lines.resume");
  }

  void compile(String family, String name, String content) throws Exception {
    user.open(project.getFile("portable.ll"));
    user.chooseFromMenu("Compile to " + family);
    expectBeside(name, content);
  }

  void follow() throws Exception {
    user.expect(() -> assertThat(colours("s_waitcnt")).contains(KEYWORD_COLOUR));
    user.expect(() -> assertThat(colours("; %bb.0")).doesNotContain(KEYWORD_COLOUR));
    user.caret("float @|dot");
    user.type("new_");
    expectBeside("portable.gfx90a.s", "@new_");
    user.type(" ");
    expectBeside("(outdated) portable.gfx90a.s", "@new_");
    user.press("BackSpace");
    expectBeside("portable.gfx90a.s", "@new_");
  }

  void views() throws Exception {
    user.open(project.getFile("dead-code.ll"));
    user.expect(() -> assertThat(Screen.minings()).isNotEmpty());
    user.caret("%twice| = shl");
    pickView("*history");
    expectBeside("dead-code.passHistory.txt", "removes %twice");
    pickView("*each pass");
    expectBeside("dead-code.passList.diff", "-  %log = alloca");
  }

  void sourceLinks() throws Exception {
    for (var name : List.of("with-source.ll", "with-source.cpp")) {
      project.getFile(name).create(Files.readAllBytes(FIXTURES.resolve(name)), true, false, null);
    }
    user.open(project.getFile("with-source.ll"));
    user.caret("ptr @_Z8|read");
    user.chooseFromMenu("Open Source Line");
    expectSourceAt("2: ");
    user.open(project.getFile("with-source.ll"));
    user.expect(() -> assertThat(Screen.minings()).anyMatch(label -> label.startsWith("Frame: ")));
    user.pointAt("%|2 = alloca");
    user.clickInHover("with-source.cpp:3");
    expectSourceAt("3: ");
  }

  void log() throws Exception {
    var log =
        """
        Stack dump:
        0.\tProgram arguments: opt -passes=gvn a.ll
        1.\tRunning pass "gvn<>" on function "sum"
        """;
    var file = project.getFile("build.log");
    file.create(log.getBytes(UTF_8), true, false, null);
    user.expect(
        () -> {
          var explorer = Screen.page().showView(IPageLayout.ID_PROJECT_EXPLORER);
          ((ISetSelectionTarget) explorer).selectReveal(new StructuredSelection(file));
          assertThat(Screen.tree(IPageLayout.ID_PROJECT_EXPLORER).getSelection()[0].getText())
              .isEqualTo("build.log");
        });
    user.chooseFromMenu(
        () -> Screen.tree(IPageLayout.ID_PROJECT_EXPLORER), "Read Bitcode or LLVM Log");
    user.expect(() -> assertThat(widgetOf("build.log.txt").getText()).contains("gvn", "sum"));
  }

  /** It needs the project's trust. */
  void checks() throws Exception {
    var test =
        """
        ; RUN: opt < %s -passes=instcombine -S | FileCheck %s

        define i32 @twice(i32 %x) {
          %sum = add i32 %x, %x
          ret i32 %sum
        }
        """;
    project.getFile("unchecked.ll").create(test.getBytes(UTF_8), true, false, null);
    user.open(project.getFile("unchecked.ll"));
    user.expect(() -> assertThat(Screen.minings()).contains("Add checks"));
    user.caret("|; RUN");
    user.press("ctrl+1");
    user.expect(() -> assertThat(Screen.listed().get(0)).startsWith("Update the checks"));
    user.press("Return");
    user.expect(() -> assertThat(Screen.text()).containsPattern("; CHECK-NEXT:.* = shl i32"));
    user.expect(() -> assertThat(Screen.minings()).contains("Passes"));
  }

  private void pickView(String filter) throws Exception {
    user.focusEditor();
    user.chooseFromMenu("Show Code, Passes or Pressure...");
    user.fillIn(0, filter);
    user.expect(() -> assertThat(Screen.listed()).hasSize(1));
    user.confirm();
  }

  private void expectSourceAt(String selection) throws Exception {
    user.expect(
        () -> {
          assertThat(Screen.editor().getTitle()).isEqualTo("with-source.cpp");
          assertThat(Screen.selection()).isEqualTo(selection);
        });
  }

  private void expectBeside(String name, String content) throws Exception {
    user.expect(
        () -> {
          var right = widgetOf(name);
          var left = Screen.viewer().getTextWidget();
          assertThat(right.getText()).contains(content);
          assertThat(editorOf(name).isEditable()).isFalse();
          assertThat(List.of(left, right)).allMatch(Control::isVisible);
          assertThat(right.toDisplay(0, 0).x).isGreaterThan(left.toDisplay(left.getSize()).x);
        });
  }

  /** The colours in which a piece of the GCN is drawn. */
  private static Set<RGB> colours(String piece) {
    var widget = widgetOf("portable.gfx90a.s");
    int offset = widget.getText().indexOf(piece);
    var bounds = widget.getTextBounds(offset, offset + piece.length() - 1);
    var image = new Image(widget.getDisplay(), bounds.width, bounds.height);
    var screen = new GC(widget);
    screen.copyArea(image, bounds.x, bounds.y);
    screen.dispose();
    var pixels = image.getImageData();
    image.dispose();
    var colours = new HashSet<RGB>();
    for (int i = 0; i < pixels.width * pixels.height; i++) {
      colours.add(pixels.palette.getRGB(pixels.getPixel(i % pixels.width, i / pixels.width)));
    }
    return colours;
  }

  private static StyledText widgetOf(String name) {
    return (StyledText) editorOf(name).getAdapter(Control.class);
  }

  private static AbstractTextEditor editorOf(String name) {
    return (AbstractTextEditor)
        Stream.of(Screen.page().getEditorReferences())
            .filter(each -> each.getName().equals(name))
            .findFirst()
            .orElseThrow()
            .getEditor(false);
  }
}
