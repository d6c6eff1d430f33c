//! Templates, with white space stripped as Terraform strips it.
//!
//! Terraform takes a heredoc or a file line by line: `~` strips only as far as the next line break,
//! and `<<-` looks at what is left after that. The parser does neither.

use hcl_edit::Span as _;
use hcl_edit::template::{Directive, Element, Strip, Template};

use super::expression::{Expr, Part, normalised};
use super::lower::Lowering;
use crate::inputs::text::Span;

/// A template's pieces in the order in which they are written.
enum Token<'a> {
    Text(&'a str),
    /// An interpolation, or one tag of a directive.
    Tag(Strip),
}

impl Lowering<'_> {
    pub fn quoted_template(self, template: &Template) -> Expr {
        // Inside a directive, the parser leaves escapes as they are written.
        let is_unread = |element: &Element| {
            element.is_directive() && element.span().is_some_and(|span| self.text[span].contains('\\'))
        };
        if template.iter().any(is_unread) { Expr::Inexact } else { self.template(template, false, false) }
    }

    pub fn bare_template(self, template: &Template) -> Expr {
        self.template(template, true, false)
    }

    pub fn heredoc(self, span: Option<Span>) -> Option<Expr> {
        let (opening, rest) = self.text.get(span?)?.split_once('\n')?;
        let content = &rest[..rest.rfind('\n').map_or(0, |at| at + 1)];
        let template = hcl_edit::parser::parse_template(content).ok()?;
        Some(Lowering::unplaced(content).template(&template, true, opening.starts_with("<<-")))
    }

    fn template(self, template: &Template, is_by_line: bool, is_indented: bool) -> Expr {
        // A template of one `${...}` is that expression, whatever its type.
        if let Some(Element::Interpolation(only)) = template.as_single_element() {
            return self.expression(&only.expr);
        }
        let mut tokens = Vec::new();
        tokenise(template, is_by_line, &mut tokens);
        strip(&mut tokens);
        if is_indented {
            dedent(&mut tokens);
        }
        // The text before each tag, and after the last one.
        let mut texts = tokens.split(|token| matches!(token, Token::Tag(_))).map(|run| {
            run.iter().map(|token| if let Token::Text(text) = token { *text } else { "" }).collect::<String>()
        });
        let parts = Lowering::unplaced(self.text).parts(template, &mut texts);
        if let [Part::Literal(text)] = parts.as_slice() {
            Expr::String(normalised(text))
        } else {
            Expr::Template(parts)
        }
    }

    fn parts(self, template: &Template, texts: &mut dyn Iterator<Item = String>) -> Vec<Part> {
        let mut parts = vec![Part::Literal(texts.next().unwrap_or_default())];
        for element in template {
            parts.push(match element {
                Element::Literal(_) => continue,
                Element::Interpolation(inner) => Part::Value(self.expression(&inner.expr)),
                Element::Directive(directive) => match &**directive {
                    Directive::If(choice) => {
                        let then = self.parts(&choice.if_expr.template, texts);
                        let otherwise = choice.else_expr.as_ref().map(|other| self.parts(&other.template, texts));
                        Part::If(self.expression(&choice.if_expr.cond_expr), then, otherwise.unwrap_or_default())
                    }
                    Directive::For(each) => {
                        let each = &each.for_expr;
                        let over = self.over(each.key_var.as_ref(), &each.value_var, &each.collection_expr);
                        Part::For(over, self.parts(&each.template, texts))
                    }
                },
            });
            parts.push(Part::Literal(texts.next().unwrap_or_default()));
        }
        parts
    }
}

fn tokenise<'a>(template: &'a Template, is_by_line: bool, tokens: &mut Vec<Token<'a>>) {
    for element in template {
        match element {
            Element::Literal(text) if is_by_line => tokens.extend(text.split_inclusive('\n').map(Token::Text)),
            Element::Literal(text) => tokens.push(Token::Text(text)),
            Element::Interpolation(inner) => tokens.push(Token::Tag(inner.strip)),
            Element::Directive(directive) => {
                let (first, second, end) = match &**directive {
                    Directive::If(choice) => {
                        let otherwise = choice.else_expr.as_ref().map(|other| (other.strip, &other.template));
                        ((choice.if_expr.strip, &choice.if_expr.template), otherwise, choice.endif_expr.strip)
                    }
                    Directive::For(each) => {
                        ((each.for_expr.strip, &each.for_expr.template), None, each.endfor_expr.strip)
                    }
                };
                for (strip, inner) in [first].into_iter().chain(second) {
                    tokens.push(Token::Tag(strip));
                    tokenise(inner, is_by_line, tokens);
                }
                tokens.push(Token::Tag(end));
            }
        }
    }
}

fn strip(tokens: &mut [Token]) {
    for at in 1..tokens.len() {
        match &mut tokens[at - 1..=at] {
            [Token::Text(text), Token::Tag(strip)] if strip.strip_start() => *text = text.trim_end(),
            [Token::Tag(strip), Token::Text(text)] if strip.strip_end() => *text = text.trim_start(),
            _ => {}
        }
    }
}

fn dedent(tokens: &mut [Token]) {
    let (mut lines, mut starts_line) = (Vec::new(), true);
    for token in tokens {
        let ends_line = matches!(token, Token::Text(text) if text.ends_with('\n'));
        match token {
            Token::Tag(_) if starts_line => return,
            Token::Text(text) if starts_line && !(ends_line && text.trim().is_empty()) => lines.push(text),
            _ => {}
        }
        starts_line = ends_line;
    }
    let width = lines.iter().map(|line| line.chars().take_while(|c| c.is_whitespace()).count()).min().unwrap_or(0);
    for line in lines {
        *line = &line[line.chars().take(width).map(char::len_utf8).sum()..];
    }
}
