package dev.irlens.model.mir;

import com.google.common.base.Suppliers;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.ir.Name;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The document of one machine function. Its header and body are read when first asked for. */
public final class MirFunction {
  private static final Pattern NAME =
      Pattern.compile(
          "name\\s*+:\\s++('[^']*+(?:''[^']*+)*+'|\"[^\"]*+\"|[^\\s#]\\S*+(?: ++[^\\s#]\\S*+)*+)");
  private static final Pattern BODY = Pattern.compile("body\\s*+:\\s*+\\|");

  private final Span span;
  private final String name;
  private final Span nameSpan;
  private final Span bodySpan;
  private final Supplier<MirHeader> header;
  private final Supplier<MirBody> body;
  private final Supplier<List<Mention>> mentions = Suppliers.memoize(this::allMentions);

  /**
   * @param lines all of the document
   * @param content those that are not blank, a comment or a marker
   */
  MirFunction(String text, List<Line> lines, List<Line> content) {
    var last = lines.get(lines.size() - 1);
    int end = last.isMarker("...") ? last.end() : content.get(content.size() - 1).end();
    var whole = new Span(lines.get(0).start(), end);
    var keys = content.stream().filter(line -> line.indent() <= content.get(0).indent()).toList();
    var named = new Span(content.get(0).first(), content.get(0).first());
    var code = new Span(end, end);
    for (int i = 0; i < keys.size(); i++) {
      var key = keys.get(i);
      var value = NAME.matcher(text).region(key.first(), key.end());
      if (named.length() == 0 && value.lookingAt()) {
        named = new Span(value.start(1), value.end(1));
      } else if (BODY.matcher(text).region(key.first(), key.end()).lookingAt()) {
        int stop =
            i + 1 < keys.size()
                ? keys.get(i + 1).start()
                : last.isMarker("...") ? last.start() : end;
        code = new Span(Math.min(key.next(), stop), stop);
      }
    }
    span = whole;
    nameSpan = named;
    bodySpan = code;
    name = MirHeader.valueOf(text.substring(named.start(), named.end()));
    header = Suppliers.memoize(() -> new MirHeader(text, whole, bodySpan()));
    body = Suppliers.memoize(() -> new MirBody(text, bodySpan()));
  }

  /** From the marker that starts the document to the one that ends it. */
  public Span span() {
    return span;
  }

  /** Empty while it has none. */
  public String name() {
    return name;
  }

  public Name irName() {
    return Name.plain(Name.Space.GLOBAL, name);
  }

  public Span nameSpan() {
    return nameSpan;
  }

  /** The lines below {@code body: |}. */
  public Span bodySpan() {
    return bodySpan;
  }

  public MirHeader header() {
    return header.get();
  }

  public MirBody body() {
    return body.get();
  }

  /** All of them, in the order of the text. */
  public List<Mention> mentions() {
    return mentions.get();
  }

  public List<Mention> mentionsOf(Mention one) {
    return mentions().stream().filter(one::namesTheSameAs).toList();
  }

  /** The whole of {@code %bb.0.entry} stands for the machine block. */
  public Optional<Mention> mentionAt(int offset) {
    return mentions().stream()
        .filter(each -> each.role() != Mention.Role.SUFFIX && each.span().touches(offset))
        .findFirst();
  }

  private List<Mention> allMentions() {
    var all = new ArrayList<>(header().mentions());
    if (!name.isEmpty()) {
      all.add(
          new Mention(
              Mention.Kind.GLOBAL, irName().spelling(), Mention.Role.USE, nameSpan, nameSpan));
    }
    all.addAll(body().mentions());
    all.sort(Comparator.comparingInt(each -> each.span().start()));
    return all;
  }
}
