//! The parts of OBO 1.2 and 1.4 that enrichment needs, read leniently.

use bayora_core::{CatalogBuilder, Relation, Strings};

use crate::error::Skipped;
use crate::text::Lines;
use crate::{Error, Result};

pub(super) fn is_obo(lines: &Lines) -> bool {
    lines.sample().any(|line| line.eq_ignore_ascii_case("[Term]") || line.starts_with("format-version:"))
}

/// One `[Term]`.
#[derive(Default)]
pub(super) struct Stanza {
    pub(super) id: String,
    name: String,
    namespace: String,
    pub(super) is_obsolete: bool,
    /// The ids that the term's lines name, and what each is to it.
    targets: Strings,
    links: Vec<Link>,
}

#[derive(Clone, Copy)]
enum Link {
    Parent(Relation),
    AltId,
    ReplacedBy,
}

pub(super) struct Header {
    release: String,
    conditional_edges: Skipped,
    terms: usize,
}

pub(super) fn read(lines: Lines, builder: &mut CatalogBuilder) -> Result<String> {
    let name = lines.name.clone();
    let header = for_each_term(lines, |stanza| {
        let term = builder.term(&stanza.id);
        // A second stanza with the same id adds to the first.
        if !stanza.is_obsolete && !builder.is_defined(term) {
            builder.define(term, &stanza.name, &stanza.namespace);
        }
        for (target, link) in stanza.targets.iter().zip(&stanza.links) {
            let target = builder.term(target);
            match *link {
                Link::Parent(relation) => builder.add_edge(term, target, relation),
                Link::AltId => builder.redirect(target, term),
                Link::ReplacedBy => builder.redirect(term, target),
            }
        }
        Ok(builder.check_limits()?)
    })?;
    if header.terms == 0 {
        return Err(Error::content(name, "there is no [Term] in it"));
    }
    header
        .conditional_edges
        .note(&name, "with an edge that holds only under a condition")
        .inspect(|note| builder.note(note));
    Ok(header.release)
}

pub(super) fn for_each_term(mut lines: Lines, mut visit: impl FnMut(&Stanza) -> Result<()>) -> Result<Header> {
    let mut header = Header { release: String::new(), conditional_edges: Skipped::default(), terms: 0 };
    let (mut stanza, mut default_namespace) = (Stanza::default(), String::new());
    // The line on which the open [Term] began.
    let mut term_line = None;
    loop {
        let has_more = lines.advance()?;
        let line = lines.line().trim_ascii();
        if !has_more || line.starts_with('[') {
            if let Some(start) = term_line.take() {
                if stanza.id.is_empty() {
                    return Err(Error::content(lines.place(start), "this [Term] has no id"));
                }
                header.terms += 1;
                visit(&stanza)?;
            }
            if !has_more {
                return Ok(header);
            }
            term_line = line.get(..6).is_some_and(|kind| kind.eq_ignore_ascii_case("[Term]")).then(|| lines.number());
            stanza.reset(&default_namespace);
        } else if let Some((tag, value)) = line.split_once(':') {
            match tag.trim_ascii_end() {
                tag if term_line.is_some() => {
                    let read = stanza.read_line(tag, value.trim_ascii());
                    read.unwrap_or_else(|Conditional| header.conditional_edges.add(lines.number()));
                }
                "data-version" => header.release = release_of(value.trim()).to_owned(),
                "default-namespace" => first_word(value.trim()).clone_into(&mut default_namespace),
                _ => {}
            }
        }
    }
}

/// An edge that holds only in some context, such as one taxon.
struct Conditional;

impl Stanza {
    fn reset(&mut self, namespace: &str) {
        self.id.clear();
        self.name.clear();
        namespace.clone_into(&mut self.namespace);
        self.is_obsolete = false;
        self.targets.clear();
        self.links.clear();
    }

    fn read_line(&mut self, tag: &str, value: &str) -> Result<(), Conditional> {
        match tag {
            "id" => first_word(value).clone_into(&mut self.id),
            "name" => unescape(without_trailer(value), &mut self.name),
            "namespace" => first_word(value).clone_into(&mut self.namespace),
            "is_obsolete" => self.is_obsolete = first_word(value).eq_ignore_ascii_case("true"),
            "alt_id" => self.link(Link::AltId, value)?,
            "replaced_by" => self.link(Link::ReplacedBy, value)?,
            "is_a" => self.link(Link::Parent(Relation::IsA), value)?,
            "relationship" => {
                let kind = first_word(value);
                if let Some(relation) = relation(kind) {
                    self.link(Link::Parent(relation), value[kind.len()..].trim_ascii_start())?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn link(&mut self, link: Link, value: &str) -> Result<(), Conditional> {
        let target = first_word(value);
        let modifiers = value[target.len()..].trim_ascii_start();
        if modifiers.starts_with('{') && modifiers.contains("gci_") {
            return Err(Conditional);
        }
        self.targets.push(target);
        self.links.push(link);
        Ok(())
    }
}

fn relation(name: &str) -> Option<Relation> {
    match name {
        "part_of" | "BFO:0000050" | "OBO_REL:part_of" => Some(Relation::PartOf),
        "regulates" | "RO:0002211" => Some(Relation::Regulates),
        "negatively_regulates" | "RO:0002212" => Some(Relation::NegativelyRegulates),
        "positively_regulates" | "RO:0002213" => Some(Relation::PositivelyRegulates),
        _ => None,
    }
}

fn first_word(value: &str) -> &str {
    &value[..value.bytes().position(|byte| matches!(byte, b' ' | b'\t' | b'!' | b'{')).unwrap_or(value.len())]
}

/// Without `! comment` and `{key="value"}`. Braces that hold no such pair belong to the name.
fn without_trailer(value: &str) -> &str {
    let value = memchr::memchr_iter(b'!', value.as_bytes())
        .find(|&at| value[..at].ends_with(' '))
        .map_or(value, |at| value[..at].trim_end());
    let modifiers = value.strip_suffix('}').and_then(|value| value.rsplit_once(" {"));
    modifiers.filter(|(_, modifiers)| modifiers.contains('=')).map_or(value, |(name, _)| name)
}

fn unescape(mut value: &str, text: &mut String) {
    text.clear();
    while let Some((before, after)) = value.split_once('\\') {
        let mut rest = after.chars();
        text.push_str(before);
        text.extend(rest.next().map(|escaped| if matches!(escaped, 'n' | 't' | 'W') { ' ' } else { escaped }));
        value = rest.as_str();
    }
    text.push_str(value);
}

/// The date in a version such as `go/releases/2024-11-03/subsets/slim.owl`, or else all of it.
fn release_of(version: &str) -> &str {
    let is_date = |part: &&str| part.len() == 10 && part.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    version.split('/').find(is_date).unwrap_or(version)
}
