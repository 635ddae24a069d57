package dev.irlens.passes.tool;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;
import static org.bytedeco.llvm.global.LLVM.*;

import com.google.common.io.ByteStreams;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMTargetMachineRef;
import org.bytedeco.llvm.LLVM.LLVMTargetRef;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for {@code opt}, which the bundled LLVM lacks, as a process of its own. Started without
 * arguments it reads them ahead of its input, so that it can load LLVM before they are known.
 */
public final class BundledOpt {
  private static final String LIBRARY_FOLDER = "irlens.llvm";
  private static final Pattern OWN_FLAG =
      Pattern.compile(
          "--?(passes|p|mtriple|mcpu|mattr|o|S|disable-output|verify-each|O[0-3sz])(?:=(.*))?",
          Pattern.DOTALL);
  private static final Pattern TRIPLE =
      Pattern.compile("(?m)^\\s*target\\s+triple\\s*=\\s*\"([^\"]*)\"");
  private static final Pattern LAYOUT = Pattern.compile("(?m)^\\s*target\\s+datalayout\\s*=");

  private final Map<String, String> flags = new HashMap<>();
  private final List<String> forwarded = new ArrayList<>(List.of("opt"));
  private String file = "-";

  private BundledOpt(List<String> arguments) {
    for (var words = arguments.iterator(); words.hasNext(); ) {
      var word = words.next();
      var flag = OWN_FLAG.matcher(word);
      if (!flag.matches()) {
        if (word.startsWith("-") && word.length() > 1) {
          forwarded.add(word);
        } else {
          file = word;
        }
      } else if (flag.group(1).startsWith("O")) {
        flags.put("passes", "default<" + flag.group(1) + ">");
      } else {
        boolean valueFollows =
            flag.group(2) == null && flag.group(1).matches("passes|p|m.*|o") && words.hasNext();
        flags.put(
            flag.group(1).equals("p") ? "passes" : flag.group(1),
            valueFollows ? words.next() : requireNonNullElse(flag.group(2), ""));
      }
    }
  }

  public static void main(String[] commandLine) throws IOException {
    load(Path.of(System.getProperty(LIBRARY_FOLDER)));
    var arguments = new ArrayList<>(List.of(commandLine));
    var input = new DataInputStream(System.in);
    for (int count = arguments.isEmpty() ? input.readInt() : 0; count > 0; count--) {
      arguments.add(input.readUTF());
    }
    int status;
    try {
      status = new BundledOpt(arguments).run();
    } catch (IOException e) {
      status = fail("opt: error: " + e.getMessage());
    }
    System.out.flush();
    Runtime.getRuntime().halt(status);
  }

  /**
   * Without a compiler and its own signal handlers the JVM starts soonest, and leaves crashes to
   * LLVM.
   */
  static List<String> command(Path folder) {
    return Jvm.command(
        List.of(
            "-Xint",
            "-Xrs",
            "-Xss64m",
            "-XX:+SuppressFatalErrorMessage",
            "-XX:-CreateCoredumpOnCrash",
            "-Dorg.bytedeco.javacpp.loadLibraries=false",
            "-Dorg.bytedeco.javacpp.noPointerGC=true",
            "-Dorg.bytedeco.javacpp.maxPhysicalBytes=0",
            "-Dorg.bytedeco.javacpp.maxBytes=0",
            "-D" + LIBRARY_FOLDER + "=" + folder),
        BundledOpt.class);
  }

  static byte[] preamble(List<String> arguments) {
    var out = ByteStreams.newDataOutput();
    out.writeInt(arguments.size());
    arguments.forEach(out::writeUTF);
    return out.toByteArray();
  }

  private static void load(Path folder) throws IOException {
    for (var glob :
        List.of("*jnijavacpp*", "{lib,}LLVM*", "{lib,}LTO*", "{lib,}Remarks*", "*jniLLVM*")) {
      try (var libraries = Files.newDirectoryStream(folder, glob)) {
        libraries.forEach(library -> System.load(library.toString()));
      }
    }
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargets();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllAsmPrinters();
    LLVMInitializeAllAsmParsers();
  }

  private int run() throws IOException {
    LLVMParseCommandLineOptions(
        forwarded.size(),
        new PointerPointer<>(forwarded.toArray(String[]::new)),
        (BytePointer) null);
    String content;
    try (var in = file.equals("-") ? System.in : new FileInputStream(file)) {
      content = new String(in.readAllBytes(), ISO_8859_1);
    }
    boolean bitcode = content.startsWith("BC");
    var triple =
        flags.getOrDefault(
            "mtriple",
            bitcode
                ? ""
                : TRIPLE
                    .matcher(content)
                    .results()
                    .map(found -> found.group(1))
                    .findFirst()
                    .orElse(""));
    var machine = machine(triple);
    // As in opt, the target's layout decides the alignments that the text leaves out.
    if (machine != null && !bitcode && !LAYOUT.matcher(content).find()) {
      content =
          "target datalayout = \""
              + LLVMCopyStringRepOfTargetData(LLVMCreateTargetDataLayout(machine)).getString()
              + "\" "
              + content;
    }
    var bytes = content.getBytes(ISO_8859_1);
    var module = new LLVMModuleRef();
    var message = new BytePointer();
    LLVMEnablePrettyStackTrace();
    var buffer =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(
            new BytePointer(bytes),
            bytes.length,
            new BytePointer(file.equals("-") ? "<stdin>" : file));
    if (LLVMParseIRInContext(LLVMContextCreate(), buffer, module, message) != 0) {
      return fail("opt: " + message.getString());
    } else if (LLVMVerifyModule(module, LLVMReturnStatusAction, message) != 0) {
      return fail(message.getString() + "opt: -: error: input module is broken!");
    }
    if (!triple.isEmpty()) {
      LLVMSetTarget(module, LLVMNormalizeTargetTriple(new BytePointer(triple)).getString());
    }
    var options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetVerifyEach(options, flags.containsKey("verify-each") ? 1 : 0);
    var error =
        LLVMRunPasses(
            module,
            flags.getOrDefault("passes", "no-op-module"),
            bitcode ? machine(LLVMGetTarget(module).getString()) : machine,
            options);
    if (error != null) {
      return fail("opt: " + LLVMGetErrorMessage(error).getString());
    } else if (LLVMVerifyModule(module, LLVMReturnStatusAction, message) != 0) {
      return fail(message.getString() + "LLVM ERROR: Broken module found, compilation aborted!");
    }
    write(module);
    return 0;
  }

  private @Nullable LLVMTargetMachineRef machine(String triple) {
    var target = new LLVMTargetRef();
    var normal = LLVMNormalizeTargetTriple(new BytePointer(triple));
    return triple.isEmpty() || LLVMGetTargetFromTriple(normal, target, new BytePointer()) != 0
        ? null
        : LLVMCreateTargetMachine(
            target,
            normal.getString(),
            flags.getOrDefault("mcpu", ""),
            flags.getOrDefault("mattr", ""),
            LLVMCodeGenLevelDefault,
            LLVMRelocDefault,
            LLVMCodeModelDefault);
  }

  private void write(LLVMModuleRef module) throws IOException {
    if (flags.containsKey("disable-output")) {
      return;
    }
    byte[] bytes;
    if (flags.containsKey("S")) {
      bytes = LLVMPrintModuleToString(module).getStringBytes();
    } else {
      var buffer = LLVMWriteBitcodeToMemoryBuffer(module);
      bytes = new byte[(int) LLVMGetBufferSize(buffer)];
      LLVMGetBufferStart(buffer).get(bytes);
    }
    var output = flags.getOrDefault("o", "-");
    if (output.equals("-")) {
      System.out.write(bytes);
    } else {
      try (var out = new FileOutputStream(output)) {
        out.write(bytes);
      }
    }
  }

  private static int fail(String message) {
    System.err.println(message.stripTrailing());
    return 1;
  }
}
