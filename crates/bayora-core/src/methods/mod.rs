//! The methods. Each adds its columns to the [`Findings`] of Fisher's test on one namespace.

pub(crate) mod b_value;
pub(crate) mod fisher;
pub(crate) mod select;
pub(crate) mod topology;

use crate::findings::Findings;
use crate::mcmc::Chains;
use crate::{Control, Method, Options, Result, Sampler, Study, Table};

/// Analyses a study, on all cores if the method samples.
pub fn enrich(study: &Study, options: &Options) -> Result<Table> {
    enrich_with(study, options, &Control::default())
}

/// Analyses a study on chosen threads, with a way to cancel. The table does not depend on the threads.
pub fn enrich_with(study: &Study, options: &Options, control: &Control) -> Result<Table> {
    if options.method.samples() {
        return Sampler::new(study, options, control)?.finish();
    }
    let mut findings = Findings::of_all_namespaces(study, options, control)?;
    for findings in &mut findings {
        control.cancel.check()?;
        start(findings, options, control)?;
    }
    Table::new(study, findings, options, control)
}

/// Runs a method that has a closed form, or sets up the chains of one that samples.
pub(crate) fn start(findings: &mut Findings, options: &Options, control: &Control) -> Result<Option<Box<dyn Chains>>> {
    match options.method {
        Method::Fisher => {}
        Method::Elim => topology::elim(findings, options.elim_cutoff),
        Method::Weight01 => topology::weight01(findings),
        Method::ParentChild => topology::parent_child(findings, options.join),
        Method::BValue => return Ok(Some(Box::new(b_value::BValue::new(findings, options, control)?))),
        Method::Select => return Ok(Some(Box::new(select::Select::new(findings, options)?))),
    }
    Ok(None)
}
