//! Checks a language's messages against their declarations, and compiles each into a template.
//! `src/template.rs` describes templates and fills them in.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use fluent_syntax::ast::{
    CallArguments, Expression, InlineExpression, Pattern, PatternElement, Variant, VariantKey,
};

use crate::catalogue::{Catalogue, Declaration, REFUSALS};
use crate::parameter::{Kind, Parameter};

/// A template's own marks, and `<`, so that templates can stand in HTML as they are.
const RESERVED: [char; 4] = ['{', '}', '|', '<'];
const PLURAL_CATEGORIES: [&str; 5] = ["zero", "one", "two", "few", "many"];
/// A template names an argument by one digit.
const MOST_PARAMETERS: usize = 10;

/// Gives a template for each declaration, in order. `restyle` may change each run of plain text.
///
/// Fails if a message is missing, is not needed, or does not use exactly its declared arguments.
pub fn compile(
    catalogue: &Catalogue,
    declarations: &[Declaration],
    restyle: fn(&str) -> String,
) -> Result<Vec<String>> {
    let mut unused_entries: BTreeSet<String> = catalogue.entries.keys().cloned().collect();
    let mut templates = Vec::new();
    for declaration in declarations {
        let compiler = Compiler {
            catalogue,
            parameters: &declaration.parameters,
            restyle,
            unused_entries: &mut unused_entries,
            used_parameters: BTreeSet::new(),
            open_entries: Vec::new(),
            named_people: Vec::new(),
        };
        let id = declaration.id();
        let template = compiler.message(&id).with_context(|| format!("in {id}"))?;
        templates.push(if declaration.file == REFUSALS {
            format!("{}:{template}", declaration.name)
        } else {
            template
        });
    }
    if let Some(id) = unused_entries.first() {
        bail!("nothing uses {id}");
    }
    Ok(templates)
}

/// Compiles one message, with the phrases and terms that it refers to written out in place.
struct Compiler<'a> {
    catalogue: &'a Catalogue,
    parameters: &'a [Parameter],
    restyle: fn(&str) -> String,
    unused_entries: &'a mut BTreeSet<String>,
    used_parameters: BTreeSet<usize>,
    /// The entries being written out, outermost first.
    open_entries: Vec<String>,
    /// The `Person` arguments that cannot be the reader here, and so have a name to show.
    named_people: Vec<usize>,
}

impl<'a> Compiler<'a> {
    fn message(mut self, id: &str) -> Result<String> {
        let count = self.parameters.len();
        ensure!(count <= MOST_PARAMETERS, "{count} arguments are too many");
        let template = self.entry(id)?;
        for (index, Parameter { name, .. }) in self.parameters.iter().enumerate() {
            ensure!(self.used_parameters.contains(&index), "${name} is not used");
        }
        Ok(template)
    }

    fn entry(&mut self, id: &str) -> Result<String> {
        let entry = self.catalogue.entries.get(id);
        let entry = entry.with_context(|| format!("{id} is missing"))?;
        let is_open = self.open_entries.iter().any(|open| open == id);
        ensure!(!is_open, "{id} refers to itself");
        self.unused_entries.remove(id);
        self.open_entries.push(id.into());
        let template = self.pattern(&entry.pattern);
        self.open_entries.pop();
        template
    }

    fn pattern(&mut self, pattern: &Pattern<String>) -> Result<String> {
        let elements = pattern.elements.iter().map(|element| match element {
            PatternElement::TextElement { value } => self.text(value),
            PatternElement::Placeable { expression } => self.expression(expression),
        });
        elements.collect()
    }

    /// A line break in the file is a space, as it would be in HTML.
    fn text(&self, text: &str) -> Result<String> {
        ensure!(!text.contains(RESERVED), "text cannot hold {RESERVED:?}");
        Ok((self.restyle)(&text.replace('\n', " ")))
    }

    fn expression(&mut self, expression: &Expression<String>) -> Result<String> {
        match expression {
            Expression::Select { selector, variants } => self.select(selector, variants),
            Expression::Inline(inline) => self.inline(inline),
        }
    }

    fn inline(&mut self, expression: &InlineExpression<String>) -> Result<String> {
        match expression {
            InlineExpression::StringLiteral { value } => {
                self.text(&fluent_syntax::unicode::unescape_unicode_to_string(value))
            }
            InlineExpression::MessageReference {
                id,
                attribute: None,
            } => self.entry(&id.name),
            InlineExpression::TermReference {
                id,
                attribute: None,
                arguments: None,
            } => self.entry(&format!("-{}", id.name)),
            InlineExpression::VariableReference { id } => self.value(&id.name),
            _ => bail!("only text, $arguments, messages and plain -terms may stand in braces"),
        }
    }

    fn value(&mut self, name: &str) -> Result<String> {
        let (index, kind) = self.parameter(name)?;
        let mark = match kind {
            Kind::Number => 'n',
            Kind::Text => 't',
            Kind::Person if self.named_people.contains(&index) => 't',
            Kind::Person => bail!("${name} may be the reader here, so select on it first"),
            Kind::Flag | Kind::Choice { .. } => bail!("${name} can only be selected on"),
        };
        Ok(format!("{{{mark}{index}}}"))
    }

    fn select(
        &mut self,
        selector: &InlineExpression<String>,
        variants: &[Variant<String>],
    ) -> Result<String> {
        let (name, is_ordinal) = read_selector(selector)?;
        let (index, kind) = self.parameter(name)?;
        check_keys(kind, variants).with_context(|| format!("selecting on ${name}"))?;
        let mark = match (kind, is_ordinal) {
            (Kind::Number, true) => 'o',
            (Kind::Number, false) => 'n',
            (_, true) => bail!("${name} is not a number"),
            (_, false) => 't',
        };

        let mut template = format!("{{{mark}{index}");
        let (default, others): (Vec<_>, Vec<_>) = variants.iter().partition(|it| it.default);
        for variant in others {
            template += &format!("|{}:{}", key(variant), self.pattern(&variant.value)?);
        }
        // The parser has made sure that there is exactly one default.
        self.named_people.push(index);
        template += &format!("|:{}}}", self.pattern(&default[0].value)?);
        self.named_people.pop();
        Ok(template)
    }

    fn parameter(&mut self, name: &str) -> Result<(usize, &'a Kind)> {
        let is_in_term = self.open_entries.iter().any(|id| id.starts_with('-'));
        ensure!(!is_in_term, "a term cannot use ${name}; make it a phrase");
        let index = self.parameters.iter().position(|it| it.name == name);
        let index =
            index.with_context(|| format!("the English comment does not declare ${name}"))?;
        self.used_parameters.insert(index);
        Ok((index, &self.parameters[index].kind))
    }
}

/// The argument's name, and whether it is selected on as an ordinal.
fn read_selector(selector: &InlineExpression<String>) -> Result<(&str, bool)> {
    use InlineExpression::{FunctionReference, StringLiteral, VariableReference};
    match selector {
        VariableReference { id } => return Ok((&id.name, false)),
        FunctionReference { id, arguments } if id.name == "NUMBER" => {
            let CallArguments { positional, named } = arguments;
            if let ([VariableReference { id }], [option]) = (&positional[..], &named[..])
                && option.name.name == "type"
                && matches!(&option.value, StringLiteral { value } if value == "ordinal")
            {
                return Ok((&id.name, true));
            }
        }
        _ => {}
    }
    bail!(r#"select on $argument or on NUMBER($argument, type: "ordinal")"#)
}

/// Every key must be one that the argument can have. Unless the default is `*[other]`, every
/// such key must be there.
fn check_keys(kind: &Kind, variants: &[Variant<String>]) -> Result<()> {
    let possible = match kind {
        Kind::Text => bail!("text cannot be selected on"),
        Kind::Number => PLURAL_CATEGORIES.into(),
        Kind::Person => vec!["you"],
        Kind::Flag => vec!["yes", "no"],
        Kind::Choice { keys, .. } => keys.iter().map(String::as_str).collect(),
    };
    let is_catch_all = |variant: &Variant<String>| variant.default && key(variant) == "other";
    for variant in variants.iter().filter(|variant| !is_catch_all(variant)) {
        let key = key(variant);
        let is_exact = *kind == Kind::Number && key.parse::<u32>().is_ok();
        ensure!(is_exact || possible.contains(&key), "it is never [{key}]");
    }
    let has_catch_all = variants.iter().any(is_catch_all);
    if matches!(kind, Kind::Number | Kind::Person) {
        ensure!(has_catch_all, "the default must be *[other]");
    }
    if !has_catch_all || *kind == Kind::Person {
        for wanted in possible {
            let is_there = variants.iter().any(|variant| key(variant) == wanted);
            ensure!(is_there, "[{wanted}] is missing");
        }
    }
    Ok(())
}

fn key(variant: &Variant<String>) -> &str {
    match &variant.key {
        VariantKey::Identifier { name } => name,
        VariantKey::NumberLiteral { value } => value,
    }
}
