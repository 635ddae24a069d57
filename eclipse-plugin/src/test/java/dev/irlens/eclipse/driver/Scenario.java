package dev.irlens.eclipse.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.core.filesystem.EFS;
import org.eclipse.core.resources.IProject;
import org.eclipse.core.resources.ResourcesPlugin;
import org.eclipse.core.runtime.Platform;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Display;
import org.eclipse.ui.IPageLayout;
import org.eclipse.ui.dialogs.PreferencesUtil;
import org.eclipse.ui.ide.IDE;

/** What a user does with the examples. The steps share one workbench, and run in this order. */
final class Scenario {
  private static final Path ROOT = Path.of(System.getProperty("irlens.root"));

  private final User user;
  private final Path report;
  private final IProject project =
      ResourcesPlugin.getWorkspace().getRoot().getProject("my kernels");

  Scenario(User user, Path report) {
    this.user = user;
    this.report = report;
  }

  Map<String, Driver.Step> steps() {
    var texts = new TextSteps(user, project);
    var steps = new LinkedHashMap<String, Driver.Step>();
    steps.put("no server runs before the first file is opened", this::start);
    steps.put("the toolchain comes from the preference page", this::chooseToolchain);
    steps.put("a dead alloca is in Problems", this::deadAlloca);
    steps.put("tokens are coloured", this::colours);
    steps.put("an error appears as it is typed", this::typeError);
    steps.put("the error goes when it is mended", this::mendError);
    steps.put("completion lists values", this::listCompletions);
    steps.put("completion narrows, inserts and documents", this::complete);
    steps.put("comments toggle", this::toggleComment);
    steps.put("a spill is in Problems, a lens and a hint", this::spill);
    steps.put("the hover explains the spill", this::spillHover);
    steps.put("a quick fix ends the spill", this::quickFix);
    steps.put("a refusal to compile is shown", this::refusal);
    steps.put("the outline and the folds follow the text", this::structure);
    steps.put("the hover shows the frame", this::frameHover);
    steps.put("F3 and a link open the declaration", this::openDeclaration);
    steps.put("references are listed", this::references);
    steps.put("a rename is one step of undo", this::rename);
    steps.put("a lens opens its text", texts::lens);
    steps.put("Compile to PTX", () -> texts.compile("PTX", "portable.sm_80.ptx", ".target sm_80"));
    steps.put(
        "Compile to GCN",
        () -> texts.compile("GCN", "portable.gfx90a.s", "amdgcn-amd-amdhsa--gfx90a"));
    steps.put("the assembly is coloured and follows edits", texts::follow);
    steps.put("the texts on passes open from the menu", texts::views);
    steps.put("the menu and a hover lead to the source", texts::sourceLinks);
    steps.put("a log is triaged", texts::log);
    steps.put("machine IR has the errors of llc", this::machineIr);
    steps.put("a file outside the workspace has squiggles", this::outside);
    steps.put("a server that dies is replaced", this::death);
    steps.put("the end of a large file is coloured", this::large);
    steps.put("RUN lines wait for the project's trust", this::trust);
    steps.put("a quick fix writes the checks", texts::checks);
    return steps;
  }

  private void start() throws Exception {
    project.create(null);
    project.open(null);
    for (var name : List.of("coroutine", "dead-code", "portable", "run-line", "spill")) {
      project
          .getFile(name + ".ll")
          .create(Files.readAllBytes(original(name + ".ll")), true, false, null);
    }
    user.act(
        () -> {
          Screen.window().setBounds(Display.getCurrent().getBounds());
          Screen.page().showView(IPageLayout.ID_PROBLEM_VIEW);
        });
    assertThat(servers()).isEmpty();
  }

  /** The examples are written for the bundled LLVM, whatever else is installed. */
  private void chooseToolchain() throws Exception {
    user.begin(
        () ->
            PreferencesUtil.createPreferenceDialogOn(
                    Screen.window(), "dev.irlens.eclipse.settings", null, null)
                .open());
    user.expect(() -> assertThat(Screen.dialog()).contains("Tool&chain:"));
    user.fillIn(1, "bundled");
    user.screenshot(report.resolve("preferences.png"));
    user.confirm();
    assertThat(Platform.getPreferencesService().getString("dev.irlens.eclipse", "llvm", "", null))
        .isEqualTo("bundled");
  }

  private void machineIr() throws Exception {
    var text = "# irlens: target=x86-64\n---\nname: f\nbody: |\n  bb.0:\n    NO_SUCH 0\n...\n";
    project.getFile("test.mir").create(text.getBytes(UTF_8), true, false, null);
    open("test.mir");
    expectProblem("NO_SUCH", "test.mir", "line 6");
  }

  private void deadAlloca() throws Exception {
    open("dead-code.ll");
    expectProblem("%log", "dead-code.ll", "line 3");
    user.expect(
        () ->
            assertThat(Screen.annotations())
                .anyMatch(each -> each.startsWith("warning %log"))
                .anyMatch(each -> each.startsWith("hint %twice")));
  }

  private void colours() throws Exception {
    user.expect(
        () ->
            assertThat(Stream.of("; %log", "define", "i32 @", "@sum").map(Scenario::colour))
                .doesNotContainNull()
                .doesNotHaveDuplicates());
  }

  private void typeError() throws Exception {
    user.caret("add i32 %a, %b|");
    user.type("zz");
    user.expect(() -> assertThat(Screen.annotations()).contains("error %bzz"));
    expectProblem("%bzz", "dead-code.ll", "line 7");
  }

  private void mendError() throws Exception {
    user.press("BackSpace", "BackSpace");
    expectProblem("%log", "dead-code.ll");
    user.expect(() -> assertThat(problems()).noneMatch(row -> row.contains("%bz")));
    user.expect(() -> assertThat(Screen.annotations()).noneMatch(each -> each.startsWith("error")));
  }

  private void listCompletions() throws Exception {
    user.caret("ret i32 %sum|");
    user.press("BackSpace", "BackSpace", "BackSpace", "BackSpace");
    user.type("%");
    user.expect(
        () ->
            assertThat(Screen.listed())
                .anyMatch(row -> row.startsWith("%twice"))
                .anyMatch(row -> row.startsWith("%sum")));
  }

  private void complete() throws Exception {
    user.expect(() -> assertThat(Screen.listed()).isEmpty());
    user.press("ctrl+space");
    user.expect(() -> assertThat(Screen.listed()).hasSizeGreaterThan(2));
    user.type("su");
    user.expect(() -> assertThat(Screen.listed()).singleElement().asString().startsWith("%sum"));
    user.press("Return");
    expectUnchanged("dead-code.ll");
    user.caret("= s|hl");
    user.press("ctrl+space");
    user.expect(() -> assertThat(Screen.listed()).first().asString().startsWith("s"));
    user.expect(() -> assertThat(Screen.hover()).contains("Reference"));
    user.act(
        () ->
            assertThat(Screen.popups())
                .allMatch(popup -> popup.getSize().x < Screen.window().getSize().x / 2));
  }

  private void toggleComment() throws Exception {
    user.caret("%twice| = shl");
    user.press("ctrl+slash");
    user.expect(() -> assertThat(Screen.text()).contains("\n  ; %twice = shl"));
    user.press("ctrl+slash");
    expectUnchanged("dead-code.ll");
    user.act(() -> Screen.editor().doSave(null));
  }

  private void spill() throws Exception {
    open("spill.ll");
    expectProblem("@copy_rows spills", "gfx908", "spill.ll");
    user.expect(
        () ->
            assertThat(Screen.minings())
                .anyMatch(label -> label.startsWith("gfx908: "))
                .contains(" spill gfx908"));
  }

  private void spillHover() throws Exception {
    user.pointAt("void @copy|_rows");
    user.expect(
        () ->
            assertThat(Screen.hover())
                .contains("warning: @copy_rows spills", "define amdgpu_kernel"));
  }

  private void quickFix() throws Exception {
    expectProblem("it does not spill");
    user.caret("void @copy|_rows");
    user.press("ctrl+1");
    user.expect(() -> assertThat(Screen.listed().get(0)).containsPattern("work.group"));
    user.screenshot(report.resolve("quick-fix.png"));
    user.press("Return");
    user.expect(() -> assertThat(Screen.text()).contains("\"amdgpu-flat-work-group-size\""));
    user.expect(
        () -> assertThat(Screen.minings()).singleElement().asString().startsWith("gfx908: "));
    user.expect(() -> assertThat(problems()).noneMatch(row -> row.contains("spills")));
    user.press("ctrl+z");
    expectProblem("@copy_rows spills");
  }

  private void refusal() throws Exception {
    user.chooseFromMenu("Compile to PTX");
    user.expect(() -> assertThat(Screen.dialog()).contains("sm_80"));
  }

  private void structure() throws Exception {
    open("coroutine.ll");
    user.expect(
        () -> assertThat(Screen.rows(IPageLayout.ID_PROJECT_EXPLORER)).contains("coroutine.ll"));
    user.expect(
        () ->
            assertThat(Screen.rows(IPageLayout.ID_OUTLINE))
                .anyMatch(row -> row.startsWith("@lines"))
                .anyMatch(row -> row.startsWith("@malloc")));
    user.expect(
        () ->
            assertThat(Screen.annotations()).anyMatch(each -> each.startsWith("projection loop:")));
  }

  private void frameHover() throws Exception {
    user.expect(() -> assertThat(Screen.minings()).anyMatch(label -> label.startsWith("Frame: ")));
    user.act(() -> Screen.tree(IPageLayout.ID_PROBLEM_VIEW).getColumn(0).setWidth(640));
    user.pointAt("ptr @li|nes");
    user.expect(
        () -> {
          assertThat(Screen.hover())
              .contains("Coroutine frame: ")
              .containsPattern("offset +size +type +value")
              .containsPattern("256 +\\[256 x i8] +%buffer");
          var shown = Screen.inPopups(StyledText.class).findFirst().orElseThrow();
          int needed = shown.getLinePixel(shown.getLineCount());
          assertThat(shown.getSize().y)
              .as("the hover's height")
              .isBetween(needed, needed + shown.getLineHeight());
        });
  }

  private void openDeclaration() throws Exception {
    user.caret("call void @print|_line");
    user.press("F3");
    user.expect(() -> assertThat(Screen.selection()).isEqualTo("37: @print_line"));
    user.caret("|; Hover");
    user.controlClick("ptr %mem|ory)");
    user.expect(() -> assertThat(Screen.selection()).isEqualTo("8: %memory"));
  }

  private void references() throws Exception {
    user.caret("%buf|fer = alloca");
    user.expect(
        () -> assertThat(Screen.annotations()).filteredOn("text %buffer"::equals).hasSize(3));
    user.press("ctrl+shift+g");
    user.expect(
        () -> assertThat(Screen.listed()).hasSize(3).last().asString().contains("@print_line"));
    user.screenshot(report.resolve("references.png"));
    user.fillIn(0, "*read_line");
    user.expect(() -> assertThat(Screen.listed()).hasSize(1));
    user.confirm();
    user.expect(() -> assertThat(Screen.selection()).isEqualTo("14: %buffer"));
  }

  private void rename() throws Exception {
    user.caret("%cou|nt = phi");
    user.press("alt+shift+r");
    user.fillIn(0, "seen");
    user.confirm();
    user.expect(
        () ->
            assertThat(Screen.text())
                .contains("%seen = phi", "add i64 %seen")
                .doesNotContain("%count"));
    user.focusEditor();
    user.press("ctrl+z");
    expectUnchanged("coroutine.ll");
  }

  private void outside() throws Exception {
    var file =
        Files.writeString(
            report.resolve("not in a project.ll"),
            "; \uD83D\uDE00\r\ndefine i32 @f() {\r\n  ret i32 %missing\r\n}\r\n");
    user.act(() -> IDE.openEditorOnFileStore(Screen.page(), EFS.getStore(file.toUri())));
    user.expect(() -> assertThat(Screen.annotations()).contains("error %missing"));
  }

  private void death() throws Exception {
    var first = servers();
    assertThat(first).hasSize(1);
    first.get(0).destroyForcibly();
    user.caret("%missing|");
    user.type("2");
    user.expect(() -> assertThat(Screen.annotations()).contains("error %missing2"));
    assertThat(servers()).hasSize(1).isNotEqualTo(first);
    user.act(() -> Screen.page().closeAllEditors(false));
    user.expect(() -> assertThat(problems()).noneMatch(row -> row.contains(".ll")));
  }

  private void large() throws Exception {
    var text =
        IntStream.range(0, 3000)
            .mapToObj("declare void @function_number_%d(i32, ptr)\n"::formatted)
            .collect(Collectors.joining());
    project
        .getFile("large.ll")
        .create(
            (text + "declare void @last(%unknown)\n").getBytes(StandardCharsets.UTF_8),
            true,
            false,
            null);
    open("large.ll");
    user.press("ctrl+End");
    user.expect(() -> assertThat(colour("@last")).isNotNull());
    expectProblem("%unknown", "line 3001");
    user.act(() -> Screen.page().closeAllEditors(false));
  }

  private void trust() throws Exception {
    open("run-line.ll");
    user.expect(() -> assertThat(Screen.minings()).anyMatch(label -> label.contains("trust")));
    user.begin(
        () ->
            PreferencesUtil.createPropertyDialogOn(
                    Screen.window(), project, "dev.irlens.eclipse.trust", null, null)
                .open());
    user.expect(
        () ->
            Screen.inPopups(Button.class)
                .filter(box -> box.getText().contains("Trust") && !box.getSelection())
                .findFirst()
                .orElseThrow()
                .setSelection(true));
    user.screenshot(report.resolve("trust.png"));
    user.confirm();
    user.expect(
        () ->
            assertThat(Screen.minings())
                .anyMatch(label -> label.matches("(Passes|Skipped).*"))
                .noneMatch(label -> label.contains("trust")));
    assertThat(project.getLocation().toPath().resolve(".settings/dev.irlens.eclipse.prefs"))
        .doesNotExist();
  }

  private void open(String name) throws Exception {
    user.open(project.getFile(name));
  }

  private void expectProblem(String... pieces) throws Exception {
    user.expect(() -> assertThat(problems()).anySatisfy(row -> assertThat(row).contains(pieces)));
  }

  private void expectUnchanged(String example) throws Exception {
    user.expect(() -> assertThat(Screen.text()).isEqualTo(Files.readString(original(example))));
  }

  /** The coroutine of the tests has more in its frame than that of the examples. */
  private static Path original(String name) {
    var folder = name.equals("coroutine.ll") ? "tests/src/test/resources" : "examples";
    return ROOT.resolve(folder).resolve(name);
  }

  private static List<String> problems() {
    return Screen.rows(IPageLayout.ID_PROBLEM_VIEW);
  }

  private static Object colour(String piece) {
    var style = Screen.viewer().getTextWidget().getStyleRangeAtOffset(Screen.text().indexOf(piece));
    return style == null ? null : style.foreground;
  }

  private static List<ProcessHandle> servers() {
    return ProcessHandle.current()
        .children()
        .filter(child -> child.info().commandLine().orElse("").contains("irlens.jar"))
        .toList();
  }
}
