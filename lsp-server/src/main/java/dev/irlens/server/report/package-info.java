/**
 * Reports for terminals and for other programs: text, JSON and SARIF, and the comparison with a
 * stored baseline. Lines and columns count from 1, and columns count code points.
 */
@NullMarked
package dev.irlens.server.report;

import org.jspecify.annotations.NullMarked;
