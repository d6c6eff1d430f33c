//! Parsed Rego files, and where their parts are in the text.

use std::num::{NonZeroU32, NonZeroUsize};
use std::ops::Range;

use anyhow::Result;
use regorus::unstable::{Expr, Lexer, Module, Parser, Ref, Rule, RuleHead, Span, Token, TokenKind};
use regorus::{PolicyLengthConfig, Source};

/// regorus refuses long lines and files, which OPA reads. The sandbox has limits of its own.
pub const NO_LENGTH_LIMITS: PolicyLengthConfig =
    PolicyLengthConfig { max_col: NonZeroU32::MAX, max_file_bytes: NonZeroUsize::MAX, max_lines: NonZeroUsize::MAX };

pub struct File {
    pub module: Module,
    /// Such as `data.main`.
    pub package: String,
    source: Source,
    tokens: Vec<Range<usize>>,
}

impl File {
    /// Reads a file as Rego v1 or else v0.
    pub fn parse(path: &str, text: &str) -> Result<Self> {
        let (mut source, mut tokens) = lex(path, text.into())?;
        if let Some(text) = unchain(text, &tokens) {
            (source, tokens) = lex(path, text)?;
        }
        let parse = |is_v1| {
            let mut parser = Parser::new(&source)?;
            parser.set_max_col(NonZeroU32::MAX);
            if is_v1 {
                parser.enable_rego_v1()?;
            }
            parser.parse()
        };
        let module = parse(true).or_else(|v1| match parse(false) {
            // In a file that mixes the versions, `a if {...}` would read as a true `a` and a rule named `if`.
            Ok(module) if module.policy.iter().any(|rule| Head::of(rule).name == "if") => Err(v1),
            // The version that reads further is the one that the file was written in.
            v0 => v0.map_err(|v0| if error_position(&v0) > error_position(&v1) { v0 } else { v1 }),
        })?;
        let package = format!("data.{}", dotted(&module.package.refr)?);
        Ok(Self { module, package, source, tokens })
    }

    pub fn path(&self) -> &str {
        self.source.file()
    }

    pub fn text(&self) -> &str {
        self.source.contents()
    }

    /// What stands before a rule's body.
    pub fn if_keyword(&self) -> &str {
        if self.module.rego_v1 { "if" } else { "" }
    }

    /// A span as whole tokens: regorus leaves out the quote of a string at either end.
    pub fn range(&self, span: &Span) -> Range<usize> {
        let first = self.tokens.partition_point(|token| token.end <= span.start as usize);
        let last = self.tokens.partition_point(|token| token.end < span.end as usize);
        self.tokens[first].start..self.tokens[last].end
    }

    pub fn token_before(&self, offset: usize) -> Range<usize> {
        self.tokens[self.tokens.partition_point(|token| token.end <= offset).saturating_sub(1)].clone()
    }

    /// Each import's name in this file, with its path and its place.
    pub fn imports(&self) -> impl Iterator<Item = (String, String, &Span)> {
        self.module.imports.iter().filter_map(|import| {
            let path =
                dotted(&import.refr).ok().filter(|path| path.starts_with("data") || path.starts_with("input"))?;
            let alias = import.r#as.as_ref().map(Span::text).or(path.rsplit('.').next())?;
            Some((alias.to_owned(), path, &import.span))
        })
    }
}

pub struct Head<'a> {
    pub reference: &'a Ref<Expr>,
    pub name: &'a str,
    /// The number of arguments. Only functions have one.
    pub arity: Option<usize>,
}

impl<'a> Head<'a> {
    pub fn of(rule: &'a Rule) -> Self {
        let (reference, arity) = match rule {
            Rule::Spec { head: RuleHead::Func { refr, args, .. }, .. } => (refr, Some(args.len())),
            Rule::Spec { head: RuleHead::Compr { refr, .. } | RuleHead::Set { refr, .. }, .. } => (refr, None),
            Rule::Default { refr, args, .. } => (refr, if args.is_empty() { None } else { Some(args.len()) }),
        };
        Self { reference, name: reference.span().text().split('[').next().unwrap_or_default().trim(), arity }
    }
}

/// `a.b["c"]` as `a.b.c`.
pub fn dotted(reference: &Ref<Expr>) -> Result<String> {
    Ok(Parser::get_path_ref_components(reference)?.iter().map(Span::text).collect::<Vec<_>>().join("."))
}

/// The line and column of a syntax error, which regorus gives only as `--> file:line:column`.
fn error_position(error: &anyhow::Error) -> Option<(u32, u32)> {
    let message = error.to_string();
    let mut parts = message.lines().find(|line| line.starts_with("--> "))?.rsplit(':').map(|part| part.parse().ok());
    let column = parts.next()??;
    Some((parts.next()??, column))
}

fn lex(path: &str, text: String) -> Result<(Source, Vec<Range<usize>>)> {
    let source = Source::from_contents_with_limits(path.into(), text, NonZeroUsize::MAX, NonZeroUsize::MAX)?;
    let mut lexer = Lexer::new(&source);
    lexer.set_max_col(NonZeroU32::MAX);
    let mut tokens = Vec::new();
    loop {
        let Token(kind, span) = lexer.next_token()?;
        let quote = usize::from(matches!(kind, TokenKind::String | TokenKind::RawString));
        if kind == TokenKind::Eof {
            return Ok((source.clone(), tokens));
        }
        tokens.push(span.start as usize - quote..span.end as usize + quote);
    }
}

/// Turns `head { a } { b }` into `head { a } head { b }`. regorus refuses some such chains and misreads others.
fn unchain(text: &str, tokens: &[Range<usize>]) -> Option<String> {
    let (mut result, mut copied) = (String::new(), 0);
    let (mut depth, mut rule_start, mut head) = (0, 0, None);
    for (before, token) in tokens.iter().zip(tokens.iter().skip(1)) {
        let (previous, word) = (&text[before.clone()], &text[token.clone()]);
        let is_operator = previous.ends_with(['=', '|', '&', '-', '<', '>']) || ["contains", "in"].contains(&previous);
        if depth <= 0 {
            let opens_body = depth == 0 && word == "{";
            let starts_line = text[before.end..token.start].contains('\n');
            if opens_body
                && previous == "}"
                && let Some(head) = head
            {
                result.extend([&text[copied..token.start], head]);
                copied = token.start;
            } else if opens_body && !is_operator {
                head = Some(&text[rule_start..token.start]);
            } else if starts_line && !is_operator && word != "if" {
                (rule_start, head) = (token.start, None);
            } else {
                head = None;
            }
        }
        match word {
            "{" | "[" | "(" | "set(" => depth += 1,
            "}" | "]" | ")" => depth -= 1,
            _ => {}
        }
    }
    if copied == 0 {
        return None;
    }
    Some(result + &text[copied..])
}
