/** The command line. It reads arguments and files, asks the analysis, and prints. */
@NullMarked
package dev.irlens.server.cli;

import org.jspecify.annotations.NullMarked;
