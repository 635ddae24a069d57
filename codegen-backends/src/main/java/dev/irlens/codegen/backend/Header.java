package dev.irlens.codegen.backend;

import com.google.common.primitives.Ints;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.FunctionAttributes;
import dev.irlens.model.document.Placed;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Attachment;
import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** What the first line of a function says, with its attribute groups and its metadata. */
public record Header(Snapshot snapshot, Name function) {
  static final String REQUIRED_SIZE = "reqd_work_group_size";

  private static final Pattern INTEGER = Pattern.compile("\\bi(?:32|64) +(\\d{1,9})\\b");

  public Optional<Statement.Signature> signature() {
    return snapshot
        .definition(function)
        .map(Placed::statement)
        .filter(Statement.Signature.class::isInstance)
        .map(Statement.Signature.class::cast);
  }

  public Optional<String> value(String key) {
    return FunctionAttributes.value(snapshot, function, key);
  }

  /** The numbers of a string attribute such as {@code "1,256"}; none if any is no number. */
  public List<Integer> numbers(String key) {
    var numbers = new ArrayList<Integer>();
    for (var part : value(key).orElse("").split(",")) {
      var number = Ints.tryParse(part.strip());
      if (number == null) {
        return List.of();
      }
      numbers.add(number);
    }
    return numbers;
  }

  /** Whether its linkage, calling convention or the like fits a pattern. */
  public boolean hasPrefix(String pattern) {
    return signature().stream()
        .flatMap(header -> header.prefix().stream())
        .anyMatch(each -> each.key().matches(pattern));
  }

  /** The three dimensions of OpenCL's {@code reqd_work_group_size}, or none. */
  public List<Integer> requiredGroupSize() {
    var attachment = attachment(REQUIRED_SIZE).orElse(null);
    if (attachment == null) {
      return List.of();
    }
    var node = attachment.node();
    var place =
        node == null ? attachmentSpan(REQUIRED_SIZE) : snapshot.definition(node).map(Placed::span);
    var sizes =
        INTEGER
            .matcher(place.map(snapshot.text()::slice).orElse(""))
            .results()
            .map(found -> Integer.parseInt(found.group(1)))
            .toList();
    return sizes.size() == 3 && !sizes.contains(0) ? sizes : List.of();
  }

  /** Whether it has an attribute, by its key as that is written. */
  public boolean has(String key) {
    return signature()
        .flatMap(header -> Attribute.find(snapshot.attributes(header), key))
        .isPresent();
  }

  Optional<Span> attachmentSpan(String kind) {
    int base = snapshot.definition(function).map(Placed::base).orElse(0);
    return attachment(kind).map(found -> found.span().shift(base));
  }

  private Optional<Attachment> attachment(String kind) {
    return signature().stream()
        .flatMap(header -> header.attachments().stream())
        .filter(each -> each.kind().equals(kind))
        .findFirst();
  }
}
