//! `bayora catalog pull`.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bayora_io::{Folder, Role};
use clap::Args;
use ureq::tls::{RootCerts, TlsConfig};

use crate::console::{progress_bar, tell};

#[derive(Args)]
#[command(after_help = "Files go to the folder that BAYORA_DATA names, or else to the user's data folder.\n\n\
    Examples:\n  bayora catalog pull mouse\n  bayora catalog pull human --go-url https://release.geneontology.org/2026-08-05")]
pub(crate) struct Arguments {
    /// human, mouse, rat, zebrafish, fly, worm, yeast, pombe, arabidopsis, ecoli, cow, pig, dog or chicken; or any
    /// other organism by its UniProt code, such as XENTR
    organism: String,
    /// The address of a GO release
    #[arg(long, value_name = "URL", default_value = "https://current.geneontology.org")]
    go_url: String,
    /// The address of NCBI's gene_info files
    #[arg(long, value_name = "URL", default_value = "https://ftp.ncbi.nlm.nih.gov/gene/DATA/GENE_INFO")]
    ncbi_url: String,
    /// The taxon to read, if the annotations have several [default: the organism's]
    #[arg(long, value_name = "ID")]
    taxon: Option<u32>,
}

/// An organism's name, its GAF, its taxon there, and its gene_info if NCBI has one for it alone. Where a model
/// organism database has a file with its own ids, that is the one, since those are the ids in users' lists.
const ORGANISMS: &[(&str, &str, u32, &str)] = &[
    ("human", "HUMAN-uniprot", 9606, "Mammalia/Homo_sapiens"),
    ("mouse", "MOUSE-mod", 10090, "Mammalia/Mus_musculus"),
    ("rat", "RAT-mod", 10116, "Mammalia/Rattus_norvegicus"),
    ("zebrafish", "DANRE-mod", 7955, "Non-mammalian_vertebrates/Danio_rerio"),
    ("fly", "DROME-mod", 7227, "Invertebrates/Drosophila_melanogaster"),
    ("worm", "CAEEL-mod", 6239, "Invertebrates/Caenorhabditis_elegans"),
    ("yeast", "YEAST-mod", 559_292, "Fungi/Saccharomyces_cerevisiae"),
    ("pombe", "SCHPO-mod", 284_812, ""),
    ("arabidopsis", "ARATH-mod", 3702, "Plants/Arabidopsis_thaliana"),
    ("ecoli", "ECOLI-mod", 83333, "Archaea_Bacteria/Escherichia_coli_str._K-12_substr._MG1655"),
    ("cow", "BOVIN-uniprot", 9913, "Mammalia/Bos_taurus"),
    ("pig", "PIG-uniprot", 9823, "Mammalia/Sus_scrofa"),
    ("dog", "CANLF-uniprot", 9615, "Mammalia/Canis_familiaris"),
    ("chicken", "CHICK-uniprot", 9031, "Non-mammalian_vertebrates/Gallus_gallus"),
];

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let wanted = arguments.organism.to_ascii_lowercase();
    let known = ORGANISMS
        .iter()
        .find(|(name, gaf, ..)| *name == wanted || gaf.split('-').next() == Some(&wanted.to_ascii_uppercase()));
    let is_code = (3..=5).contains(&wanted.len()) && wanted.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let names: Vec<&str> = ORGANISMS.iter().map(|&(name, ..)| name).collect();
    ensure!(
        known.is_some() || is_code,
        "{wanted:?} is not a UniProt code such as XENTR, nor one of {}",
        names.join(", ")
    );

    let (go, ncbi) = (arguments.go_url.trim_end_matches('/'), arguments.ncbi_url.trim_end_matches('/'));
    let gaf = known.map_or_else(|| format!("{}-uniprot", wanted.to_ascii_uppercase()), |&(_, gaf, ..)| gaf.to_owned());
    let files = [
        (Role::Annotations, format!("{go}/annotations/gaf/{gaf}.gaf.gz")),
        (Role::Ontology, format!("{go}/ontology/go-basic.obo")),
    ];
    let gene_info = known
        .filter(|(.., path)| !path.is_empty())
        .map(|(.., path)| (Role::Aliases, format!("{ncbi}/{path}.gene_info.gz")));

    let mut staging = Folder::of_user().stage(known.map_or(&wanted, |&(name, ..)| name))?;
    let agent = agent();
    for (role, url) in files.into_iter().chain(gene_info) {
        let body = agent.get(&url).call().with_context(|| format!("cannot download {url}"))?.into_body();
        let bar = progress_bar(body.content_length()).with_message(url.clone());
        staging.add(
            role,
            &url,
            bar.wrap_read(body.into_with_config().limit(bayora_io::limits::FILE_BYTES).reader()),
        )?;
    }
    let (entry, is_new) = staging.commit(arguments.taxon, known.map(|&(_, _, taxon, _)| taxon))?;
    let outcome = if is_new { "pulled" } else { "already had" };
    tell(format_args!("{outcome} {}: use it with --catalog {}\n", entry.full_name(), entry.name));
    Ok(())
}

fn agent() -> ureq::Agent {
    let config = ureq::Agent::config_builder()
        .user_agent(concat!("bayora/", env!("CARGO_PKG_VERSION")))
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .timeout_connect(Some(Duration::from_secs(30)))
        .timeout_recv_response(Some(Duration::from_secs(3600)))
        .timeout_recv_body(Some(Duration::from_secs(3600)));
    config.build().into()
}
