package dev.irlens.model.document;

/** A place in a text. Both count from 0, and columns count UTF-16 units. */
public record LineColumn(int line, int column) {}
