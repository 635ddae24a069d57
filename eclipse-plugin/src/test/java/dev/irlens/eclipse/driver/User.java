package dev.irlens.eclipse.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.eclipse.core.resources.IFile;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.graphics.Image;
import org.eclipse.swt.graphics.ImageData;
import org.eclipse.swt.graphics.ImageLoader;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Display;
import org.eclipse.swt.widgets.Event;
import org.eclipse.swt.widgets.Shell;
import org.eclipse.swt.widgets.Text;
import org.eclipse.ui.PlatformUI;
import org.eclipse.ui.ide.IDE;

/** Acts on the workbench from outside its UI thread, and waits for what follows. */
final class User {
  /** Only a failing step waits this long. */
  private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("irlens.patience", 60));

  private final Display display = PlatformUI.getWorkbench().getDisplay();

  <T> T see(Callable<T> look) throws Exception {
    var task = new FutureTask<>(look);
    display.syncExec(task);
    return task.get();
  }

  void act(Driver.Step action) throws Exception {
    see(
        () -> {
          action.play();
          return true;
        });
  }

  /** Repeats a check on the UI thread until it holds. */
  void expect(Driver.Step check) throws Exception {
    var deadline = Instant.now().plus(PATIENCE);
    while (true) {
      try {
        act(check);
        return;
      } catch (ExecutionException e) {
        if (Instant.now().isAfter(deadline)) {
          throw e;
        }
        Thread.sleep(50);
      }
    }
  }

  void open(IFile file) throws Exception {
    act(() -> IDE.openEditor(Screen.page(), file));
    focusEditor();
  }

  void focusEditor() throws Exception {
    expect(
        () -> {
          Screen.window().forceActive();
          Screen.editor().setFocus();
          assertThat(display.getFocusControl()).isEqualTo(Screen.viewer().getTextWidget());
        });
  }

  /** Puts the caret where {@code |} stands in a piece of the text. */
  void caret(String piece) throws Exception {
    act(() -> Screen.editor().selectAndReveal(offset(piece), 0));
    focusEditor();
  }

  void pointAt(String piece) throws Exception {
    point(piece, 0);
  }

  void clickAbove(String piece) throws Exception {
    clickLink(piece, 1);
  }

  void controlClick(String piece) throws Exception {
    xdotool("keydown", "ctrl");
    try {
      clickLink(piece, 0);
    } finally {
      xdotool("keyup", "ctrl");
    }
  }

  /** Eclipse looks for a link only as the pointer moves, and the text may still be settling. */
  private void clickLink(String piece, int linesAbove) throws Exception {
    var deadline = Instant.now().plus(PATIENCE);
    do {
      assertThat(Instant.now()).as("the wait for a link at %s", piece).isBefore(deadline);
      point(piece, linesAbove);
      Thread.sleep(100);
    } while (!see(
        () ->
            display
                .getSystemCursor(SWT.CURSOR_HAND)
                .equals(Screen.viewer().getTextWidget().getCursor())));
    xdotool("click", "1");
  }

  private void point(String piece, int linesAbove) throws Exception {
    var at =
        see(
            () -> {
              var widget = Screen.viewer().getTextWidget();
              var corner = widget.getLocationAtOffset(offset(piece));
              int line = widget.getLineHeight();
              int bottom = widget.getLinePixel(widget.getLineAtOffset(offset(piece)) + 1);
              return widget.toDisplay(corner.x + 3, bottom - line / 2 - line * linesAbove);
            });
    xdotool("mousemove", "" + (at.x - 1), "" + at.y, "mousemove", "" + at.x, "" + at.y);
  }

  /** Gives the hover the focus, in which it stays while the pointer moves to a link. */
  void clickInHover(String link) throws Exception {
    expect(() -> assertThat(Screen.hover()).contains(link));
    press("F2");
    expect(
        () ->
            assertThat(display.getFocusControl()).isIn(Screen.inPopups(StyledText.class).toList()));
    var at =
        see(
            () -> {
              var hover = (StyledText) display.getFocusControl();
              var corner = hover.getLocationAtOffset(hover.getText().lastIndexOf(link) + 1);
              return hover.toDisplay(corner.x + 3, corner.y + hover.getLineHeight() / 2);
            });
    xdotool("mousemove", "" + at.x, "" + at.y, "click", "1");
  }

  void type(String text) throws Exception {
    xdotool("type", "--", text);
  }

  void press(String... keys) throws Exception {
    xdotool(Stream.concat(Stream.of("key"), Stream.of(keys)).toArray(String[]::new));
  }

  void chooseFromMenu(String label) throws Exception {
    chooseFromMenu(() -> Screen.viewer().getTextWidget(), label);
  }

  void chooseFromMenu(Callable<Control> owner, String label) throws Exception {
    act(
        () -> {
          var menu = owner.call().getMenu();
          menu.notifyListeners(SWT.Show, new Event());
          var item =
              Stream.of(menu.getItems()).filter(each -> each.getText().equals(label)).findFirst();
          assertThat(item).as("%s among %s", label, List.of(menu.getItems())).isPresent();
          item.orElseThrow().notifyListeners(SWT.Selection, new Event());
          menu.notifyListeners(SWT.Hide, new Event());
        });
  }

  void fillIn(int field, String text) throws Exception {
    expect(() -> Screen.inPopups(Text.class).toList().get(field).setText(text));
  }

  void confirm() throws Exception {
    var button =
        see(
            () ->
                Screen.popups()
                    .map(Shell::getDefaultButton)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseThrow());
    act(() -> button.notifyListeners(SWT.Selection, new Event()));
    expect(() -> assertThat(button.isDisposed()).isTrue());
  }

  /** For what does not return until its dialog is closed. */
  void begin(Runnable action) {
    display.asyncExec(action);
  }

  void dismissPopups() throws Exception {
    xdotool("mousemove", "900", "5");
    act(
        () ->
            Screen.popups()
                .filter(shell -> shell.getDefaultButton() != null)
                .toList()
                .forEach(Shell::close));
    press("Escape");
  }

  void screenshot(Path file) throws Exception {
    // X draws in its own time, and nothing tells when it has.
    Thread.sleep(250);
    act(
        () -> {
          var window = Screen.window().getClientArea();
          var image =
              new Image(
                  display,
                  Math.min(window.width, display.getBounds().width),
                  Screen.window().toDisplay(0, window.height).y);
          var screen = new GC(display);
          screen.copyArea(image, 0, 0);
          screen.dispose();
          var writer = new ImageLoader();
          writer.data = new ImageData[] {image.getImageData()};
          writer.save(file.toString(), SWT.IMAGE_PNG);
          image.dispose();
        });
  }

  private static int offset(String piece) {
    assertThat(Screen.text()).contains(piece.replace("|", ""));
    return Screen.text().indexOf(piece.replace("|", "")) + piece.indexOf('|');
  }

  private static void xdotool(String... arguments) throws IOException, InterruptedException {
    var command = Stream.concat(Stream.of("xdotool"), Stream.of(arguments)).toList();
    assertThat(new ProcessBuilder(command).inheritIO().start().waitFor()).isZero();
  }
}
