/**
 * The one analysis behind both the command line and the editor: the four stages in their order,
 * from a snapshot to a report. It keeps no state of a document and knows no LSP.
 */
@NullMarked
package dev.irlens.server.analysis;

import org.jspecify.annotations.NullMarked;
