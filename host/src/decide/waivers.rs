//! The waivers of the configuration, indexed so that thousands of them cost little.

use aho_corasick::AhoCorasick;

use crate::engine::Catalog;
use crate::pattern::Pattern;
use crate::{Config, Error, Finding, Waiver};

pub struct Waivers {
    /// The address and input pattern of each waiver.
    patterns: Vec<(Pattern, Option<Pattern>)>,
    /// The longest literal part of each address pattern, which any address that it matches holds.
    literals: Option<AhoCorasick>,
}

impl Waivers {
    pub fn new(config: &Config, catalog: &Catalog) -> Result<Self, Error> {
        for waiver in &config.waivers {
            let fault =
                |message| Error::config(config.origin(), format!("the waiver for `{}`: {message}", waiver.address));
            catalog.check_waiver(&waiver.rule, waiver.expires.is_some()).map_err(fault)?;
            if waiver.reason.trim().is_empty() {
                return Err(fault("its `reason` is empty".into()));
            }
        }
        let literals =
            config.waivers.iter().filter_map(|waiver| waiver.address.split('*').max_by_key(|part| part.len()));
        let literals = (!config.waivers.is_empty()).then(|| AhoCorasick::new(literals)).transpose();
        let patterns = |waiver: &Waiver| {
            (
                Pattern::new(&waiver.address),
                waiver.input.as_deref().map(|input| Pattern::new(input.trim_start_matches("./"))),
            )
        };
        Ok(Self {
            patterns: config.waivers.iter().map(patterns).collect(),
            literals: literals.map_err(|error| Error::config(config.origin(), error))?,
        })
    }

    pub fn is_for_input(&self, index: usize, input: &str) -> bool {
        self.patterns[index].1.as_ref().is_none_or(|pattern| pattern.matches(input))
    }

    /// The positions in `waivers` of those that name this finding, expired or not.
    pub fn matching(&self, waivers: &[Waiver], finding: &Finding, input: &str) -> Vec<usize> {
        let candidates = self.literals.iter().flat_map(|literals| literals.find_overlapping_iter(&finding.address));
        let mut found: Vec<_> = candidates
            .map(|found| found.pattern().as_usize())
            .filter(|index| waivers[*index].rule == finding.rule)
            .collect();
        found.sort_unstable();
        found.dedup();
        found.retain(|index| self.patterns[*index].0.matches(&finding.address) && self.is_for_input(*index, input));
        found
    }
}
