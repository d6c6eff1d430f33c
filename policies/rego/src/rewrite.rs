//! Checks a policy's calls, and rewrites what regorus would evaluate differently from OPA.
//!
//! OPA's compiler does much the same to its syntax tree. regorus takes only text, so these are edits
//! of the text, which keep each rule on its line.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use anyhow::{Result, bail};
use regorus::unstable::{BoolOp, Expr, Literal, LiteralStmt, Query, Ref, Rule, RuleBody, RuleHead, Span};
use serde_json::json;

use crate::builtins::{self, COLLECTION, OPERAND};
use crate::syntax::{File, Head, dotted};

/// The text to run for each file.
pub fn all(files: &[File]) -> Result<Vec<String>> {
    let names = Names::gather(files)?;
    let mut editors: Vec<_> = files.iter().map(|file| Editor::new(file, &names)).collect();
    let mut first_file = BTreeMap::new();
    let mut serial = 1;
    for (at, file) in files.iter().enumerate() {
        for rule in &file.module.policy {
            let Rule::Spec { head, bodies, span } = rule.as_ref() else { continue };
            let Head { reference, name, arity } = Head::of(rule);
            let earlier = first_file.get(&(&file.package, name)).copied();
            first_file.entry((&file.package, name)).or_insert(at);
            // Tests of one name would pass if any did. A function is run with the tables of its first file.
            let is_test = name.starts_with("test_") && arity.is_none();
            if let Some(first) = earlier.filter(|first| is_test || arity.is_some() && *first != at) {
                serial += 1;
                editors[at].wrap(file.range(reference.span()), "", &format!("__{serial}"));
                if let Some(arity) = arity {
                    let arguments = (0..arity).map(|n| format!("__a{n}")).collect::<Vec<_>>().join(", ");
                    editors[first].appendix += &format!("\n{name}({arguments}) := {name}__{serial}({arguments})");
                }
            }
            editors[at].rule(span, head, bodies)?;
        }
    }
    Ok(editors.into_iter().map(|mut editor| editor.take(0..editor.file.text().len()) + &editor.appendix).collect())
}

/// What the files define, by full path.
#[derive(Default)]
struct Names {
    functions: BTreeMap<String, usize>,
    /// Rules and imports.
    globals: BTreeSet<String>,
}

impl Names {
    fn gather(files: &[File]) -> Result<Self> {
        let (mut names, mut imports) = (Self::default(), BTreeMap::new());
        for file in files {
            for head in file.module.policy.iter().map(|rule| Head::of(rule)) {
                let path = format!("{}.{}", file.package, head.name);
                names.functions.extend(head.arity.map(|arity| (path.clone(), arity)));
                names.globals.insert(path);
            }
            for (alias, path, span) in file.imports() {
                let name = format!("{}.{alias}", file.package);
                // regorus keeps one table of imports for a package, so the last file would win.
                if let Some(other) = imports.insert(name.clone(), path.clone()).filter(|other| *other != path) {
                    bail!(
                        span.error(&format!("`{alias}` is `{other}` elsewhere in this package; rename one with `as`"))
                    );
                }
                names.globals.insert(name);
            }
        }
        Ok(names)
    }
}

struct Editor<'a> {
    file: &'a File,
    names: &'a Names,
    /// Replacements by their start, each with its end. Inner ones are made first, and taken into outer ones.
    edits: BTreeMap<usize, (usize, String)>,
    appendix: String,
    variables: usize,
    /// The variables in scope that `some` declared with the name of a rule.
    shadows: Vec<String>,
    rule_start: usize,
}

impl<'a> Editor<'a> {
    fn new(file: &'a File, names: &'a Names) -> Self {
        Self {
            file,
            names,
            edits: BTreeMap::new(),
            appendix: String::new(),
            variables: 0,
            shadows: Vec::new(),
            rule_start: 0,
        }
    }

    /// The edited text of `range`, which the caller then replaces.
    fn take(&mut self, range: Range<usize>) -> String {
        let (mut text, mut copied) = (String::new(), range.start);
        for (start, (end, replacement)) in self.edits.extract_if(range.clone(), |_, _| true) {
            text.extend([&self.file.text()[copied..start], &replacement]);
            copied = end;
        }
        text + &self.file.text()[copied..range.end]
    }

    fn replace(&mut self, range: Range<usize>, text: String) {
        self.edits.insert(range.start, (range.end, text));
    }

    fn wrap(&mut self, range: Range<usize>, before: &str, after: &str) {
        let text = self.take(range.clone());
        self.replace(range, format!("{before}{text}{after}"));
    }

    fn pass_through(&mut self, function: &str, expr: &Expr) {
        if !is_scalar(expr) {
            self.wrap(self.file.range(expr.span()), &format!("{function}("), ")");
        }
    }

    fn is_global(&self, name: &str) -> bool {
        self.names.globals.contains(&format!("{}.{name}", self.file.package))
    }

    /// regorus reads the rule where a `some` hides one, so the variable gets another name.
    fn variable(&mut self, name: &Span) {
        if self.shadows.iter().any(|shadow| shadow == name.text()) {
            self.wrap(self.file.range(name), "", "__local");
        }
    }

    /// Puts a new variable in the place of an expression that may be undefined, and returns its assignment.
    fn hoist(&mut self, expr: &Expr) -> Option<String> {
        if is_scalar(expr) || matches!(expr, Expr::Var { span, .. } if !self.is_global(span.text())) {
            return None;
        }
        self.variables += 1;
        let (range, variable) = (self.file.range(expr.span()), format!("__v{}", self.variables));
        let assignment = format!("{variable} := {}", self.take(range.clone()));
        self.replace(range, variable);
        Some(assignment)
    }

    /// Moves what a head computes into the body. Left in the head, a value that is undefined for one
    /// solution makes regorus drop the rule's other results, or skip a function's `else`.
    fn rule(&mut self, span: &Span, head: &RuleHead, bodies: &[RuleBody]) -> Result<()> {
        self.rule_start = self.file.range(span).start;
        let (mut outputs, value) = match head {
            RuleHead::Set { refr, key, .. } => (indexes(refr), key.as_ref()),
            RuleHead::Compr { refr, assign, .. } => (indexes(refr), assign.as_ref().map(|assign| &assign.value)),
            RuleHead::Func { assign, .. } => (Vec::new(), assign.as_ref().map(|assign| &assign.value)),
        };
        if let RuleHead::Set { refr, .. } = head
            && let Expr::RefBrack { refr: object, .. } = refr.as_ref()
        {
            // With no members, an object of sets is undefined in regorus and `{}` in OPA.
            let object = object.span().text();
            if !object.contains('[') {
                self.appendix += &format!("\n{object}[__key] := 0 {} {{ __key := [][_] }}", self.file.if_keyword());
            }
        }
        outputs.extend(value);
        if bodies.is_empty() {
            outputs.iter().try_for_each(|output| self.expr(output))?;
            let assignments: Vec<_> = outputs.iter().filter_map(|output| self.hoist(output)).collect();
            if !assignments.is_empty() {
                let keyword = self.file.if_keyword();
                self.wrap(self.file.range(span), "", &format!(" {keyword} {{ {} }}", assignments.join("; ")));
            }
        }
        for body in bodies {
            outputs.extend(body.assign.as_ref().map(|assign| &assign.value));
            // A function's bare `else` has no value in regorus.
            if body.is_else && body.assign.is_none() {
                let start = body.span.start as usize;
                self.wrap(start..start + "else".len(), "", " := true");
            }
            self.query(&body.query, &std::mem::take(&mut outputs))?;
        }
        Ok(())
    }

    fn query(&mut self, query: &Query, outputs: &[&Ref<Expr>]) -> Result<()> {
        let outer_shadows = self.shadows.len();
        let declared = query.stmts.iter().flat_map(|statement| declared(&statement.literal));
        let shadows: Vec<_> = declared.filter(|name| self.is_global(name)).map(String::from).collect();
        self.shadows.extend(shadows);
        outputs.iter().try_for_each(|output| self.expr(output))?;
        let mut has_grown = false;
        for statement in &query.stmts {
            has_grown |= self.statement(statement)?;
        }
        self.shadows.truncate(outer_shadows);
        let Some((first, last)) = query.stmts.first().zip(query.stmts.last()) else { return Ok(()) };
        let added: String = outputs.iter().filter_map(|output| Some(format!("; {}", self.hoist(output)?))).collect();
        if has_grown || !added.is_empty() {
            let range = self.file.range(&first.span).start..self.file.range(&last.span).end;
            match &self.file.text()[self.file.token_before(range.start)] {
                "if" => self.wrap(range, "{ ", &format!("{added} }}")),
                _ => self.wrap(range, "", &added),
            }
        }
        Ok(())
    }

    /// Returns whether it became several statements.
    fn statement(&mut self, statement: &LiteralStmt) -> Result<bool> {
        for with in &statement.with_mods {
            self.expr(&with.r#as)?;
            // regorus replaces a rule only by its full path, and a function only by the name that calls it.
            let name = with.refr.span().text();
            let is_function = self.names.functions.contains_key(&format!("{}.{name}", self.file.package));
            if self.is_global(name) && !is_function && self.file.imports().all(|(alias, ..)| alias != name) {
                self.wrap(self.file.range(with.refr.span()), &format!("{}.", self.file.package), "");
            }
        }
        match &statement.literal {
            Literal::SomeVars { vars, .. } => vars.iter().for_each(|name| self.variable(name)),
            Literal::SomeIn { key, value, collection, .. } => {
                key.iter().chain([value, collection]).try_for_each(|part| self.expr(part))?;
                self.pass_through(COLLECTION, collection);
            }
            Literal::Every { key, value, domain, query, .. } => {
                key.iter().chain([value]).for_each(|name| self.variable(name));
                self.expr(domain)?;
                self.query(query, &[])?;
            }
            Literal::Expr { expr, .. } => self.condition(expr)?,
            // OPA evaluates operands before the `not`, so an undefined one stops the rule.
            Literal::NotExpr { span, expr } => {
                self.expr(expr)?;
                let assignments: Vec<_> = negated_operands(expr).iter().filter_map(|part| self.hoist(part)).collect();
                if !assignments.is_empty() {
                    let whole = self.file.range(&statement.span);
                    let modifiers = self.file.range(span).end..whole.end;
                    let (negation, with) = (self.take(whole.start..modifiers.start), self.take(modifiers));
                    self.replace(whole, format!("{}{with}; {negation}{with}", assignments.join(&format!("{with}; "))));
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// A statement may take a call's result as a last argument. regorus knows that form only for its
    /// own builtins, and for `walk` it knows no other.
    fn condition(&mut self, expr: &Expr) -> Result<()> {
        let (function, arguments, output) = match expr {
            Expr::Call { fcn, params, .. } if self.arity(fcn)?.is_some_and(|arity| arity + 1 == params.len()) => {
                (fcn, &params[..params.len() - 1], &params[params.len() - 1])
            }
            Expr::AssignExpr { lhs, rhs, .. } => match rhs.as_ref() {
                Expr::Call { fcn, params, .. } if fcn.span().text() == "walk" && params.len() == 1 => {
                    (fcn, &params[..], lhs)
                }
                _ => return self.expr(expr),
            },
            _ => return self.expr(expr),
        };
        arguments.iter().chain([output]).try_for_each(|part| self.expr(part))?;
        let mut take = |part: &Ref<Expr>| self.take(self.file.range(part.span()));
        let (arguments, output) = (arguments.iter().map(&mut take).collect::<Vec<_>>().join(", "), take(output));
        let text = match function.span().text() {
            "walk" => format!("walk({arguments}, {output})"),
            name => format!("{name}({arguments}) = {output}"),
        };
        self.replace(self.file.range(expr.span()), text);
        Ok(())
    }

    fn expr(&mut self, expr: &Expr) -> Result<()> {
        children(expr).into_iter().try_for_each(|child| self.expr(child))?;
        match expr {
            Expr::Var { span, .. } => self.variable(span),
            Expr::ArrayCompr { term, query, .. } | Expr::SetCompr { term, query, .. } => self.query(query, &[term])?,
            Expr::ObjectCompr { key, value, query, .. } => self.query(query, &[key, value])?,
            Expr::ArithExpr { lhs, rhs, .. } => [lhs, rhs].iter().for_each(|side| self.pass_through(OPERAND, side)),
            Expr::Call { span, fcn, params, .. } => match (fcn.span().text(), self.arity(fcn)?) {
                (name, Some(arity)) if arity != params.len() => {
                    bail!(fcn.span().error(&format!("`{name}` takes {arity} argument(s), not {}", params.len())))
                }
                ("walk", _) if !self.names.functions.contains_key(&format!("{}.walk", self.file.package)) => {
                    bail!(fcn.span().error("write `walk(value, [path, node])` as a statement of its own"))
                }
                ("rego.metadata.rule", _) => {
                    let annotations = json!(self.annotations(span)?.to_string());
                    self.replace(self.file.range(span), format!("json.unmarshal({annotations})"));
                }
                _ => {}
            },
            _ => {}
        }
        Ok(())
    }

    /// Refuses an unknown function here, as regorus would only if the input led to the call.
    fn arity(&self, function: &Ref<Expr>) -> Result<Option<usize>> {
        let name = dotted(function)?;
        let (root, rest) = name.split_at(name.find('.').unwrap_or(name.len()));
        let path = match self.file.imports().find(|(alias, ..)| alias == root) {
            Some((_, path, _)) => path + rest,
            None if root == "data" => name.clone(),
            None => format!("{}.{name}", self.file.package),
        };
        match self.names.functions.get(&path).copied().or_else(|| builtins::arity(&name)) {
            // A test fails by itself when it gets there, and must not stop the policy from loading.
            None if name != "print" && !self.file.path().ends_with("_test.rego") => {
                bail!(function.span().error(&builtins::why_missing(&name)))
            }
            arity => Ok(arity),
        }
    }

    /// The `# METADATA` comment above the current rule.
    fn annotations(&self, call: &Span) -> Result<serde_json::Value> {
        let above = &self.file.text()[self.file.token_before(self.rule_start).end..self.rule_start];
        let Some((_, block)) = above.rsplit_once("# METADATA") else { return Ok(json!({})) };
        let lines: Vec<_> = block.lines().skip(1).map_while(|line| line.trim_start().strip_prefix('#')).collect();
        match builtins::yaml::documents(&lines.join("\n")).next().flatten() {
            Some(serde_json::Value::Object(mut annotations)) => {
                annotations.entry("scope").or_insert("rule".into());
                Ok(annotations.into())
            }
            _ => bail!(call.error("the METADATA of this rule is not a YAML object")),
        }
    }
}

fn is_scalar(expr: &Expr) -> bool {
    use Expr::{Bool, Null, Number, RawString, String};
    matches!(expr, String { .. } | RawString { .. } | Number { .. } | Bool { .. } | Null { .. })
}

/// The expressions directly within one, unless it is a comprehension.
fn children(expr: &Expr) -> Vec<&Ref<Expr>> {
    match expr {
        Expr::Array { items, .. } | Expr::Set { items, .. } | Expr::Call { params: items, .. } => {
            items.iter().collect()
        }
        Expr::Object { fields, .. } => fields.iter().flat_map(|(_, key, value)| [key, value]).collect(),
        Expr::UnaryExpr { expr: inner, .. } | Expr::RefDot { refr: inner, .. } => vec![inner],
        Expr::RefBrack { refr: lhs, index: rhs, .. }
        | Expr::BinExpr { lhs, rhs, .. }
        | Expr::BoolExpr { lhs, rhs, .. }
        | Expr::ArithExpr { lhs, rhs, .. }
        | Expr::AssignExpr { lhs, rhs, .. } => vec![lhs, rhs],
        Expr::Membership { key, value, collection, .. } => key.iter().chain([value, collection]).collect(),
        _ => Vec::new(),
    }
}

/// The names that a `some` declares.
fn declared(literal: &Literal) -> Vec<&str> {
    match literal {
        Literal::SomeVars { vars, .. } => vars.iter().map(Span::text).collect(),
        Literal::SomeIn { key, value, .. } => {
            let parts = key.iter().chain([value]).flat_map(|pattern| [vec![pattern], children(pattern)].concat());
            parts.filter(|part| matches!(part.as_ref(), Expr::Var { .. })).map(|part| part.span().text()).collect()
        }
        _ => Vec::new(),
    }
}

/// What a reference computes on its way: each `[index]`, and a call that it starts from.
fn indexes(reference: &Ref<Expr>) -> Vec<&Ref<Expr>> {
    match reference.as_ref() {
        Expr::RefDot { refr, .. } => indexes(refr),
        Expr::RefBrack { refr, index, .. } => [indexes(refr), vec![index]].concat(),
        Expr::Call { .. } | Expr::ArithExpr { .. } => vec![reference],
        _ => Vec::new(),
    }
}

/// The parts of a negated expression that OPA evaluates outside of the negation.
fn negated_operands<'a>(expr: &'a Ref<Expr>) -> Vec<&'a Ref<Expr>> {
    match expr.as_ref() {
        Expr::BoolExpr { op: BoolOp::Eq, lhs, rhs, .. } => {
            let parts = |side: &'a Ref<Expr>| match side.as_ref() {
                Expr::Array { .. } | Expr::Object { .. } | Expr::Set { .. } => children(side),
                _ => indexes(side),
            };
            [parts(lhs), parts(rhs)].concat()
        }
        Expr::AssignExpr { lhs, rhs, .. } => [indexes(lhs), indexes(rhs)].concat(),
        Expr::RefDot { .. } | Expr::RefBrack { .. } => indexes(expr),
        Expr::Call { .. } | Expr::BoolExpr { .. } | Expr::Membership { .. } => children(expr),
        _ => Vec::new(),
    }
}
