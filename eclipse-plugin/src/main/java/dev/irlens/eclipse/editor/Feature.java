package dev.irlens.eclipse.editor;

import dev.irlens.eclipse.connection.OpenDocument;

/** Something that follows a document for as long as one editor shows it. */
interface Feature extends OpenDocument.Observer {
  void close();
}
