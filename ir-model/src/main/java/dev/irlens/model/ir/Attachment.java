package dev.irlens.model.ir;

import dev.irlens.model.diagnostic.Span;
import org.jspecify.annotations.Nullable;

/**
 * Metadata attached to an instruction, function or global, such as {@code !dbg !7}.
 *
 * @param kind without its {@code !}
 * @param node none where the node is written in place
 */
public record Attachment(String kind, @Nullable Name node, Span span) {}
