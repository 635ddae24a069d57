package dev.irlens.server.features;

import dev.irlens.model.document.Edit;
import java.util.List;

/** Edits under a title. */
public record Rewrite(String title, List<Edit> edits) {}
