package dev.irlens.model.ir;

import org.jspecify.annotations.Nullable;
import dev.irlens.model.diagnostic.Span;

/**
 * Metadata attached to an instruction, function or global, such as {@code !dbg !7}.
 *
 * @param kind without its {@code !}
 * @param node none where the node is written in place
 */
public record Attachment(String kind, @Nullable Name node, Span span) {}
