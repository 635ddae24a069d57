/**
 * From text to statements: the lexer, the splitter that finds where statements start, and the Xtext
 * parser behind them. This is the only package that sees EMF objects, and it lets none out.
 */
@NullMarked
package dev.irlens.model.syntax;

import org.jspecify.annotations.NullMarked;
