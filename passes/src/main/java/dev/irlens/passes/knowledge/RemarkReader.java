package dev.irlens.passes.knowledge;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.Extract;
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

/** Reads the YAML in which a tool records its remarks on an annotated copy. */
final class RemarkReader {
  private static final ObjectMapper YAML = mapper();

  /** The last place is the call in the function itself. Annotated functions all start at line 0. */
  private static final Pattern CALL_SITE =
      Pattern.compile(" at callsite (?:.* @ )?f:(\\d{1,9}):[\\d.]+;");

  private static final Pattern LOOP_PASS =
      Pattern.compile(
          "loop-(?:vectorize|unroll.*|delete|distribute|interchange|flatten)|transform-warning");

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
        var remark = remark(tool, tag, YAML.readTree(parser));
        if (remark != null) {
          remarks.add(remark);
        }
      }
    } catch (IOException e) {
      throw new ToolException("Cannot read LLVM's remarks", e);
    }
    return remarks;
  }

  private @Nullable Remark remark(String tool, String tag, JsonNode node) {
    var located = siteOf(node);
    var function =
        extract
            .sourceOf(node.path("Function").asText())
            .orElse(located == null ? null : located.function());
    if (function == null) {
      return null;
    }
    var text = new StringBuilder();
    var values = new HashMap<String, String>();
    var mentions = new ArrayList<Remark.Mention>();
    for (var argument : node.path("Args")) {
      var first = argument.properties().iterator().next();
      var key = first.getKey();
      text.append(first.getValue().asText());
      if (!key.equals("String")) {
        values.put(key, first.getValue().asText());
      }
      var other = siteOf(argument);
      if (other != null && !other.equals(located)) {
        mentions.add(new Remark.Mention(inWords(key), other));
      }
    }
    var placement =
        placements.computeIfAbsent(
            function, name -> new Placement(extract.snapshot(), name, callees));
    boolean own = located == null || located.function().equals(function);
    var callSite = CALL_SITE.matcher(text);
    var site = own ? located : placement.callLeadingTo(requireNonNull(located).function());
    if (callSite.find() && !own) {
      site =
          annotated
              .atLine(Integer.parseInt(callSite.group(1)))
              .filter(call -> call.function().equals(function))
              .orElse(site);
    }
    var pass = node.path("Pass").asText();
    // The vectoriser gives no pass to what it has to say of a loop that a pragma forces.
    pass = pass.isEmpty() ? "loop-vectorize" : pass;
    var name = node.path("Name").asText();
    return new Remark(
        function,
        site,
        own ? null : located,
        own && located != null && LOOP_PASS.matcher(pass).matches()
            ? placement.loopOf(located, tag.contains("Analysis"))
            : null,
        pass,
        name,
        tag.contains("Passed")
            ? Remark.Kind.PASSED
            : tag.contains("Analysis") ? Remark.Kind.ANALYSIS : Remark.Kind.MISSED,
        OwnNames.in(callSite.replaceAll(""), annotated, function).strip(),
        Map.copyOf(values),
        List.copyOf(mentions),
        tool.equals("llc"));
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
