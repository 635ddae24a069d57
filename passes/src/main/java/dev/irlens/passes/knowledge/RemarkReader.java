package dev.irlens.passes.knowledge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.source.OwnNames;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.tool.ToolException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;

/** Reads a tool's remarks on an annotated copy, and finds their places in the text. */
final class RemarkReader {
  private static final ObjectMapper YAML = mapper();

  /** The last place is the call in the function itself. Annotated functions all start at line 0. */
  private static final Pattern CALL_SITE =
      Pattern.compile(" at callsite (?:.* @ )?f:(\\d{1,9}):[\\d.]+;");

  private static final Pattern LOOP_PASS =
      Pattern.compile(
          "loop-(?:vectorize|unroll.*|delete|distribute|interchange|flatten)|transform-warning");

  /** Arguments that a record has besides its message, with nothing to set them off. */
  private static final Set<String> UNPRINTED = Set.of("FromBlock", "ToBlock");

  /** A remark as LLVM gives it, in the function of that symbol. */
  private record Raw(
      String symbol,
      @Nullable Site located,
      String pass,
      String name,
      Remark.Kind kind,
      String text,
      List<Remark.Mention> mentions) {}

  private final Extract extract;
  private final Annotated annotated;
  private final Map<Name, Placement> placements = new HashMap<>();
  private final Map<Name, Set<Name>> callees = new HashMap<>();

  RemarkReader(Extract extract, Annotated annotated) {
    this.extract = extract;
    this.annotated = annotated;
  }

  List<Remark> read(String tool, byte[] yaml) {
    var remarks = new ArrayList<Remark>();
    try (var parser = YAML.createParser(yaml)) {
      while (parser.nextToken() != null) {
        var tag = String.valueOf(parser.getTypeId());
        var remark = place(raw(tag, YAML.readTree(parser)), tool.equals("llc"));
        if (remark != null) {
          remarks.add(remark);
        }
      }
    } catch (IOException e) {
      throw new ToolException("Cannot read LLVM's remarks", e);
    }
    return remarks;
  }

  @Nullable Remark read(PrintedRemarks.Printed printed, Remark.Kind kind) {
    var located = annotated.locatedIn(printed.location()).orElse(null);
    return place(
        new Raw(printed.unit(), located, printed.pass(), "", kind, printed.message(), List.of()),
        false);
  }

  private Raw raw(String tag, JsonNode node) {
    var located = siteOf(node);
    var text = new StringBuilder();
    var mentions = new ArrayList<Remark.Mention>();
    for (var argument : node.path("Args")) {
      var first = argument.properties().iterator().next();
      if (!UNPRINTED.contains(first.getKey())) {
        text.append(first.getValue().asText());
      }
      var other = siteOf(argument);
      if (other != null && !other.equals(located)) {
        mentions.add(new Remark.Mention(inWords(first.getKey()), other));
      }
    }
    var pass = node.path("Pass").asText();
    var failed = tag.contains("Analysis") ? Remark.Kind.ANALYSIS : Remark.Kind.MISSED;
    return new Raw(
        node.path("Function").asText(),
        located,
        // The vectoriser gives no pass to what it has to say of a loop that a pragma forces.
        pass.isEmpty() ? "loop-vectorize" : pass,
        node.path("Name").asText(),
        tag.contains("Passed") ? Remark.Kind.PASSED : failed,
        text.toString(),
        List.copyOf(mentions));
  }

  private @Nullable Remark place(Raw raw, boolean ofCodegen) {
    var located = raw.located;
    var function = extract.sourceOf(raw.symbol).orElse(located == null ? null : located.function());
    if (function == null) {
      return null;
    }
    var placement =
        placements.computeIfAbsent(
            function, name -> new Placement(extract.snapshot(), name, callees));
    var inlined = located == null || located.function().equals(function) ? null : located;
    var callSite = CALL_SITE.matcher(raw.text);
    var site = located;
    Name loop = null;
    if (inlined != null) {
      var call =
          callSite.find()
              ? annotated.atLine(Integer.parseInt(callSite.group(1))).orElse(null)
              : null;
      site =
          call != null && call.function().equals(function)
              ? call
              : placement.callLeadingTo(inlined.function());
    } else if (located != null && LOOP_PASS.matcher(raw.pass).matches()) {
      loop = placement.loopOf(located, raw.kind == Remark.Kind.ANALYSIS);
    }
    var message = OwnNames.in(callSite.replaceAll(""), annotated, function).strip();
    return new Remark(
        function,
        site,
        inlined,
        loop,
        raw.pass,
        raw.name,
        raw.kind,
        message,
        raw.mentions,
        ofCodegen);
  }

  private @Nullable Site siteOf(JsonNode holder) {
    return annotated.atLine(holder.path("DebugLoc").path("Line").asInt()).orElse(null);
  }

  private static String inWords(String key) {
    return key.replaceAll("(?<=[a-z])(?=[A-Z])", " ").toLowerCase(Locale.ROOT);
  }

  private static ObjectMapper mapper() {
    var options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    return new ObjectMapper(YAMLFactory.builder().loaderOptions(options).build());
  }
}
