//! Between the messages and the engine's types.

mod requests;
mod results;
mod rows;

use tonic::Status;

pub(crate) use self::requests::{Analysis, choice, filter, optional_choice};
pub(crate) use self::results::{DrawCutter, catalog_info, header};
pub(crate) use self::rows::{Part, Parts};

/// Large messages move bytes many times faster than small ones, and at this size they still arrive promptly.
const BATCH_BYTES: usize = 256 << 10;

pub(crate) fn invalid(field: &str, reason: impl std::fmt::Display) -> Status {
    Status::invalid_argument(format!("{field}: {reason}"))
}

/// The status for an error of the engine, with the field's path in the request.
pub(crate) fn status(error: bayora_core::Error) -> Status {
    use bayora_core::Error;
    match error {
        Error::Invalid { field, reason } | Error::NoMatch { field, reason } => invalid(&path_of(field), reason),
        Error::Catalog(_) | Error::Cycle(_) => invalid("catalog", error),
        Error::Limit(_) => invalid("request", error),
        Error::Cancelled => Status::cancelled("the call was cancelled"),
    }
}

fn path_of(field: &str) -> String {
    let parent = match field {
        "genes" | "level" => "",
        "universe" => return "universe.genes".into(),
        "namespace" => "universe.",
        "evidence" => "filter.",
        "simplify_cutoff" | "simplify_by" | "measure" => {
            return format!("options.simplify.{}", field.trim_start_matches("simplify_"));
        }
        "sigma" | "variance_shape" | "variance_scale" | "bayes_fdr" => "options.b_value.",
        "prior" | "false_positive" | "false_negative" | "n_terms" | "top_by" | "terms" | "posterior_cutoff" => {
            "options.select."
        }
        "mcse" | "iterations" | "burn_in" | "max_iterations" | "thin" | "track" => "options.sampling.",
        _ => "options.",
    };
    format!("{parent}{field}")
}
